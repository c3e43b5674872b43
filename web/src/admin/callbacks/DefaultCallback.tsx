import { RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Badge, Button, ErrorNotice, Notice, Section } from "../../ui";
import { Confirm, DialogButton } from "../parts/dialogs";
import { SourceField } from "../parts/SourceField";
import { messages } from "./messages";

const defaultQuery = graphql(`
  query AdminDefaultCallback {
    defaultCallback {
      document
      edited
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetDefaultCallback($document: String!) {
    defaultCallbackSet(document: $document) {
      document
    }
  }
`);

const resetMutation = graphql(`
  mutation AdminResetDefaultCallback {
    defaultCallbackReset {
      edited
    }
  }
`);

export function DefaultCallback(): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const query = useQuery(defaultQuery, {});
  const save = useMutation(setMutation);
  const [draft, setDraft] = useState<string>();
  const saved = query.data?.defaultCallback;
  // Once the saved text has been read back, it takes over from the draft.
  if (draft !== undefined && save.data && saved?.document === save.data.defaultCallbackSet.document)
    setDraft(undefined);

  function edit(text: string | undefined): void {
    setDraft(text);
    save.reset();
  }

  const actions = saved && (
    <>
      <Badge tone={saved.edited ? "accent" : "neutral"}>{saved.edited ? t.edited : t.asShipped}</Badge>
      <DialogButton
        size="small"
        icon={RotateCcw}
        disabled={!saved.edited}
        dialog={(close) => (
          <Confirm
            title={t.resetTitle}
            submitLabel={t.reset}
            mutation={resetMutation}
            variables={{}}
            onDone={() => edit(undefined)}
            onClose={close}
          >
            <p>{t.resetHint}</p>
          </Confirm>
        )}
      >
        {t.reset}
      </DialogButton>
    </>
  );
  return (
    <Section title={t.defaultTitle} description={t.defaultHint} actions={actions}>
      <Await query={query}>
        {({ defaultCallback: { document } }) => (
          <>
            <SourceField
              hideLabel
              label={t.document}
              rows={16}
              wrap="off"
              readOnly={save.busy}
              value={draft ?? document}
              onChange={edit}
              error={save.error}
            />
            <ErrorNotice error={save.error} />
            {save.data && <Notice tone="success">{words.saved}</Notice>}
            <div className="row end">
              {draft !== undefined && <Button onClick={() => edit(undefined)}>{t.discard}</Button>}
              <Button
                variant="primary"
                disabled={draft === undefined}
                busy={save.busy}
                onClick={() => void save.run({ document: draft ?? document })}
              >
                {words.save}
              </Button>
            </div>
          </>
        )}
      </Await>
    </Section>
  );
}

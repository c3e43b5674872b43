import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { ChangedMeanwhile, useTextDraft } from "../../shell/draft";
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
  mutation AdminSetDefaultCallback($document: String!, $expectedDocument: String) {
    defaultCallbackSet(document: $document, expectedDocument: $expectedDocument) {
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
  const saved = query.data?.defaultCallback;
  const draft = useTextDraft(saved?.document ?? "");
  const edited = draft.base !== undefined;

  function edit(text: string | undefined): void {
    draft.edit(text);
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
        {() => (
          <>
            <SourceField
              hideLabel
              label={t.document}
              rows={16}
              wrap="off"
              readOnly={save.busy}
              value={draft.text}
              onChange={edit}
              error={save.error}
            />
            <ErrorNotice error={save.error} />
            {!save.data && <ChangedMeanwhile draft={draft} save={save} />}
            {save.data && <Notice tone="success">{words.saved}</Notice>}
            <div className="row end">
              {edited && <Button onClick={() => edit(undefined)}>{t.discard}</Button>}
              <Button
                variant="primary"
                disabled={!edited}
                busy={save.busy}
                onClick={() => void save.run({ document: draft.text, expectedDocument: draft.base })}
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

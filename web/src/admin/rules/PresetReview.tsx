import { type ComponentProps, type ReactNode, useState } from "react";
import { useApi } from "../../api";
import { graphql } from "../../gql";
import type { AdminPresetPreviewQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { isConflict } from "../../shell/draft";
import { Button, Dialog, ErrorNotice, FormDialog, Notice, SafeText, Table } from "../../ui";
import { messages as shared } from "../messages";
import { messages } from "./messages";
import { readingPauseMs } from "./operations";
import { Replay } from "./Replay";
import type { Outcome } from "./RuleDialog";
import { RulePattern, RuleResult } from "./RuleSummary";

const previewQuery = graphql(`
  query AdminPresetPreview($name: String!) {
    aclPresetPreview(name: $name) {
      changed
      baseRevision
      warnings
      added {
        permissionType
        resourcePrefix
        access
        description
        result
        enforced
      }
      removed {
        ...AdminRule
      }
      edited {
        ...AdminRule
      }
    }
  }
`);

const applyMutation = graphql(`
  mutation AdminApplyPreset($name: String!, $expectedRevision: String!) {
    aclPresetApply(name: $name, expectedRevision: $expectedRevision) {
      warnings
    }
  }
`);

type Preview = AdminPresetPreviewQuery["aclPresetPreview"] & { renewed: boolean };

/** The button that met the conflict is far below its notice. */
function showTop(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "center" });
}

interface PresetReviewProps {
  name: string;
  onApplied: (outcome: Outcome) => void;
  /** What stands beside the button. */
  children: ReactNode;
}

/** The preview is no live view: what is applied must be the difference that the person read. */
export function PresetReview({ name, onApplied, children }: PresetReviewProps): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const [preview, setPreview] = useState<Preview>();
  const [action, setAction] = useState<{ busy: boolean; error?: Error }>({ busy: false });

  async function attempt(step: () => Promise<boolean>): Promise<boolean> {
    setAction({ busy: true });
    const outcome = await step().catch((error: Error) => error);
    setAction({ busy: false, error: outcome instanceof Error ? outcome : undefined });
    return outcome === true;
  }

  async function load(renewed: boolean): Promise<boolean> {
    setPreview({ ...(await api.query(previewQuery, { name })).aclPresetPreview, renewed });
    return true;
  }

  async function apply({ baseRevision, added, removed }: Preview): Promise<boolean> {
    try {
      const { warnings } = (await api.mutate(applyMutation, { name, expectedRevision: baseRevision })).aclPresetApply;
      onApplied({ message: t.presetApplied(added.length, removed.length), warnings });
      return true;
    } catch (error) {
      if (!isConflict(error as Error)) throw error;
      await load(true);
      await new Promise((resolve) => setTimeout(resolve, readingPauseMs));
      return false;
    }
  }

  function close(): void {
    setPreview(undefined);
    setAction({ busy: false });
  }

  return (
    <>
      <div className="row between">
        {children}
        <Button
          size="small"
          aria-haspopup="dialog"
          busy={action.busy && !preview}
          onClick={() => void attempt(() => load(false))}
        >
          {t.review}
        </Button>
      </div>
      {!preview && <ErrorNotice error={action.error} />}
      {preview?.changed === false && (
        <Dialog wide title={name} onClose={close}>
          <div className="stack">
            <Notice tone="success">{t.presetUnchanged}</Notice>
            <Difference preview={preview} />
          </div>
        </Dialog>
      )}
      {preview?.changed && (
        <FormDialog
          wide
          title={t.applyPresetTitle(name)}
          submitLabel={t.apply}
          action={{ busy: action.busy, error: action.error }}
          onSubmit={() => attempt(() => apply(preview))}
          onClose={close}
        >
          {preview.renewed && (
            <div key={preview.baseRevision} ref={showTop}>
              <Notice tone="danger">{t.planRenewed}</Notice>
            </div>
          )}
          <p>{preview.removed.length > 0 ? t.replacePresetHint : t.addPresetHint}</p>
          <Difference preview={preview} />
          <Replay version={preview.baseRevision} draft={() => Promise.resolve({ preset: name })} />
        </FormDialog>
      )}
    </>
  );
}

function Difference({ preview: { warnings, added, removed, edited } }: { preview: Preview }): ReactNode {
  const t = useMessages(messages);
  return (
    <>
      {warnings.map((warning, index) => (
        <Notice key={index} tone="warning">
          <SafeText text={warning} />
        </Notice>
      ))}
      <Rules title={t.presetAdds(added.length)} rules={added} />
      <Rules title={t.presetRemoves(removed.length)} rules={removed} />
      <Rules title={t.presetKeeps(edited.length)} rules={edited} />
    </>
  );
}

type Listed = ComponentProps<typeof RulePattern>["rule"] & ComponentProps<typeof RuleResult>["rule"];

function Rules({ title, rules }: { title: string; rules: Listed[] }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  if (rules.length === 0) return null;
  return (
    <div className="stack tight">
      <h3>{title}</h3>
      <div className="short-table">
        <Table
          label={title}
          rows={rules}
          rowKey={(rule) => JSON.stringify(rule)}
          columns={[
            { header: t.matches, cell: (rule) => <RulePattern rule={rule} /> },
            { header: a.result, cell: (rule) => <RuleResult rule={rule} /> },
          ]}
        />
      </div>
    </div>
  );
}

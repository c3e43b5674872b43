import { Download, FileDiff, Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useApi, useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AdminApplyPolicyMutation, PolicyFormat } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { isConflict } from "../../shell/draft";
import { useUnsaved } from "../../shell/unsaved";
import { Await, Button, Diff, ErrorNotice, FormDialog, Notice, SafeText, Section, SelectField } from "../../ui";
import { SourceField } from "../parts/SourceField";
import { messages } from "./messages";
import { readingPauseMs } from "./operations";
import { PolicyChanges } from "./PolicyChanges";
import type { Outcome } from "./RuleDialog";

const exportQuery = graphql(`
  query AdminPolicyFile($format: PolicyFormat!) {
    policyExport(format: $format)
  }
`);

const applyMutation = graphql(`
  mutation AdminApplyPolicy($document: String!, $dryRun: Boolean!, $expectedRevision: String) {
    policyApply(document: $document, dryRun: $dryRun, expectedRevision: $expectedRevision) {
      baseRevision
      changed
      changes {
        part
        kind
        count
        names
      }
      diff
      warnings
    }
  }
`);

/** A dry run, with the very text that it was made for. */
type Plan = AdminApplyPolicyMutation["policyApply"] & { document: string; renewed: boolean };

const formats: PolicyFormat[] = ["YAML", "JSON"];

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function PolicyFile({ onApplied }: { onApplied: (outcome: Outcome) => void }): ReactNode {
  const t = useMessages(messages);
  const [format, setFormat] = useState<PolicyFormat>("YAML");
  const [draft, setDraft] = useState<string>();
  const [readError, setReadError] = useState<Error>();
  const saved = useQuery(exportQuery, { format });
  const preview = useMutation(applyMutation);
  const api = useApi();
  const [applying, setApplying] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const [pausing, setPausing] = useState(false);
  const chooser = useRef<HTMLInputElement>(null);
  const [plan, setPlan] = useState<Plan>();
  const text = draft ?? saved.data?.policyExport ?? "";
  useUnsaved(draft !== undefined && draft !== saved.data?.policyExport);

  function edit(next: string | undefined): void {
    setDraft(next);
    setReadError(undefined);
    preview.reset();
    dropPlan();
  }

  function dropPlan(): void {
    setPlan(undefined);
    setApplying({ busy: false });
  }

  function open(input: HTMLInputElement): void {
    // Unlike File.text, a FileReader heeds the mark of the UTF-16 that PowerShell saves.
    const reader = new FileReader();
    reader.onload = () => edit(reader.result as string);
    reader.onerror = () => setReadError(reader.error ?? undefined);
    if (input.files?.[0]) reader.readAsText(input.files[0]);
    input.value = "";
  }

  async function makePlan(document: string, renewed: boolean): Promise<void> {
    const planned = (await preview.run({ document, dryRun: true }))?.policyApply;
    setPlan(planned && { ...planned, document, renewed });
    setPausing(renewed);
    if (renewed) setTimeout(() => setPausing(false), readingPauseMs);
  }

  async function applyPlan({ document, baseRevision }: Plan): Promise<unknown> {
    setApplying({ busy: true });
    const variables = { document, dryRun: false, expectedRevision: baseRevision };
    const outcome = await api.mutate(applyMutation, variables).catch((error: Error) => error);
    if (outcome instanceof Error) {
      if (isConflict(outcome)) await makePlan(document, true);
      setApplying({ busy: false, error: isConflict(outcome) ? undefined : outcome });
      return false;
    }
    edit(undefined);
    onApplied({ message: t.fileApplied, warnings: outcome.policyApply.warnings });
    return true;
  }

  const actions = (
    <>
      <SelectField
        hideLabel
        label={t.format}
        options={formats.map((value) => ({ value, label: value }))}
        value={format}
        onChange={(next) => setFormat(next)}
      />
      <Button
        icon={Download}
        disabled={!saved.data}
        onClick={() => download(`gatehouse-policy.${format.toLowerCase()}`, saved.data?.policyExport ?? "")}
      >
        {t.export}
      </Button>
      <Button icon={Upload} onClick={() => chooser.current?.click()}>
        {t.openFile}
      </Button>
      <input hidden ref={chooser} type="file" accept=".yaml,.yml,.json" onChange={(event) => open(event.target)} />
    </>
  );
  return (
    <Section title={t.tabs.file} description={t.fileHint} actions={actions}>
      <Await query={saved}>
        {() => (
          <>
            <SourceField
              hideLabel
              label={t.fileText}
              rows={20}
              wrap="off"
              readOnly={preview.busy}
              value={text}
              onChange={edit}
              error={preview.error}
            />
            <ErrorNotice error={readError ?? preview.error} />
            {plan?.changed === false && <Notice tone="success">{t.fileUnchanged}</Notice>}
            <div className="row end">
              {draft !== undefined && <Button onClick={() => edit(undefined)}>{t.discard}</Button>}
              <Button variant="primary" icon={FileDiff} busy={preview.busy} onClick={() => void makePlan(text, false)}>
                {t.preview}
              </Button>
            </div>
          </>
        )}
      </Await>
      {plan?.changed && (
        <FormDialog
          wide
          danger
          title={t.applyTitle}
          submitLabel={t.apply}
          action={{
            busy: applying.busy || pausing,
            error: applying.error,
          }}
          onSubmit={() => applyPlan(plan)}
          onClose={dropPlan}
        >
          {plan.renewed && <Notice tone="danger">{t.planRenewed}</Notice>}
          <p>{t.applyHint}</p>
          {plan.warnings.map((warning, index) => (
            <Notice key={index} tone="warning">
              <SafeText text={warning} />
            </Notice>
          ))}
          <PolicyChanges changes={plan.changes} />
          <Diff text={plan.diff} />
        </FormDialog>
      )}
    </Section>
  );
}

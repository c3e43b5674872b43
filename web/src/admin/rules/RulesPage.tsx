import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate, useParams } from "react-router";
import { useMessages } from "../../i18n";
import { Button, ErrorNotice, Notice, optionsOf, Page, Reason, Tabs } from "../../ui";
import { common } from "../../i18n/common";
import { messages as shared } from "../messages";
import { keyOf } from "../parts/filters";
import { messages } from "./messages";
import { PolicyFile } from "./PolicyFile";
import { Presets } from "./Presets";
import { type Draft, type Outcome, RuleDialog } from "./RuleDialog";
import { RuleList } from "./RuleList";
import { Suggestions } from "./Suggestions";

export function RulesPage(): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { pages } = useMessages(shared);
  const navigate = useNavigate();
  const tab = keyOf(t.tabs, useParams().tab) ?? "list";
  const [draft, setDraft] = useState<Draft>();
  const [outcome, setOutcome] = useState<Outcome>();

  function show(next: string): void {
    setOutcome(undefined);
    void navigate(`/admin/rules/${next}`);
  }

  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setDraft({})}>
      {t.create}
    </Button>
  );
  const dismiss = (
    <Button size="small" onClick={() => setOutcome(undefined)}>
      {words.close}
    </Button>
  );
  return (
    <Page title={pages.rules} description={t.description} actions={create}>
      <Tabs<string> label={pages.rules} tabs={optionsOf(t.tabs)} value={tab} onChange={show}>
        {outcome && (
          <Notice tone={outcome.warnings.length > 0 ? "warning" : "success"} action={dismiss}>
            <p className="strong">{outcome.message}</p>
            {outcome.warnings.map((warning, index) => (
              <p key={index}>
                <Reason text={warning} />
              </p>
            ))}
          </Notice>
        )}
        <ErrorNotice error={outcome?.error} />
        {tab === "list" && <RuleList onEdit={(rule) => setDraft({ rule })} onChange={() => setOutcome(undefined)} />}
        {tab === "suggestions" && <Suggestions onReview={(start) => setDraft({ start })} />}
        {tab === "presets" && <Presets onApplied={setOutcome} />}
        {tab === "file" && <PolicyFile onApplied={setOutcome} />}
      </Tabs>
      {draft && <RuleDialog {...draft} onSaved={setOutcome} onClose={() => setDraft(undefined)} />}
    </Page>
  );
}

import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { useMessages } from "../i18n";
import { Await, optionsOf, Page, Tabs } from "../ui";
import { Callers } from "./Callers";
import { ChatSettings } from "./Chat";
import { CommonSettings } from "./Common";
import { HermesSettings } from "./Hermes";
import { messages } from "./messages";
import { usePreferences } from "./preferences";
import { ReasonixSettings } from "./Reasonix";
import { RememberedAnswers } from "./RememberedAnswers";
import { SlackSettings } from "./Slack";

const panels = {
  common: CommonSettings,
  hermes: HermesSettings,
  reasonix: ReasonixSettings,
  chat: ChatSettings,
  callers: Callers,
  remembered: RememberedAnswers,
  slack: SlackSettings,
};

export default function SettingsPage(): ReactNode {
  const t = useMessages(messages);
  const navigate = useNavigate();
  const preferences = usePreferences();
  const { tab: wanted } = useParams();
  const tabs = optionsOf({ ...t.tabs, slack: "Slack" });
  const tab = tabs.find(({ value }) => value === wanted)?.value ?? "common";
  const Panel = panels[tab];
  return (
    <Page narrow title={t.title} description={t.description}>
      <Tabs label={t.title} tabs={tabs} value={tab} onChange={(next) => void navigate(`/settings/${next}`)}>
        <Await query={preferences}>{(loaded) => <Panel preferences={loaded} />}</Await>
      </Tabs>
    </Page>
  );
}

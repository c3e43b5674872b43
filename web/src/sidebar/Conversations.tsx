import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { usePaged } from "../api";
import { useFormat, useMessages } from "../i18n";
import { Await, Empty, SafeText } from "../ui";
import { messages } from "./messages";
import { type Agent, type Conversation, conversationsQuery } from "./operations";

export function Conversations({
  agents,
  onOpen,
}: {
  agents: Agent[];
  onOpen: (conversation: Conversation) => void;
}): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const conversations = usePaged(conversationsQuery, {}, (data) => data.conversations);
  return (
    <div className="sidebar-scroll stack">
      <Await query={conversations} empty={<Empty icon={MessagesSquare} title={t.noConversations} />}>
        {(listed) => (
          <ul className="plain-list">
            {listed.map((conversation) => (
              <li key={conversation.id}>
                <button type="button" className="conversation" onClick={() => onOpen(conversation)}>
                  <SafeText text={conversation.title} limit={Infinity} />
                  <span className="hint">
                    {agents.find(({ id }) => id === conversation.agentId)?.name ?? conversation.agentId} ·{" "}
                    {format.dateTime(conversation.updatedAt)}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Await>
    </div>
  );
}

import { MessagesSquare, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, usePaged } from "../api";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Await, Empty, FormDialog, IconButton, SafeText } from "../ui";
import { messages } from "./messages";
import { type Agent, type Conversation, conversationsQuery, deleteConversationMutation } from "./operations";

interface Props {
  agents: Agent[];
  onOpen: (conversation: Conversation) => void;
}

export function Conversations({ agents, onOpen }: Props): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const conversations = usePaged(conversationsQuery, {}, (data) => data.conversations);
  const words = useMessages(common);
  const removal = useMutation(deleteConversationMutation);
  const [doomed, setDoomed] = useState<Conversation>();

  return (
    <div className="sidebar-scroll stack">
      <Await query={conversations} empty={<Empty icon={MessagesSquare} title={t.noConversations} />}>
        {(listed) => (
          <ul className="plain-list">
            {listed.map((conversation) => (
              <li key={conversation.id} className="step">
                <button type="button" className="conversation" onClick={() => onOpen(conversation)}>
                  <SafeText text={conversation.title} limit={Infinity} />
                  <span className="hint">
                    {agents.find(({ id }) => id === conversation.agentId)?.name ?? conversation.agentId} ·{" "}
                    {format.dateTime(conversation.updatedAt)}
                  </span>
                </button>
                <IconButton
                  icon={Trash2}
                  label={t.deleteConversation}
                  onClick={() => {
                    removal.reset();
                    setDoomed(conversation);
                  }}
                />
              </li>
            ))}
          </ul>
        )}
      </Await>
      {doomed && (
        <FormDialog
          danger
          title={t.deleteConversation}
          submitLabel={words.delete}
          action={removal}
          onSubmit={() => removal.run({ id: doomed.id })}
          onClose={() => setDoomed(undefined)}
        >
          <p className="strong">
            <SafeText text={doomed.title} />
          </p>
          <p>{t.deleteHint}</p>
        </FormDialog>
      )}
    </div>
  );
}

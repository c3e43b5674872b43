import { Component, type ReactNode } from "react";
import { useMessages } from "../i18n";
import { Button, Notice } from "../ui";
import { messages } from "./messages";

function Crashed(): ReactNode {
  const t = useMessages(messages);
  const reload = (
    <Button size="small" onClick={() => location.reload()}>
      {t.reload}
    </Button>
  );
  return (
    <div className="page">
      <Notice tone="danger" action={reload}>
        {t.crashed}
      </Notice>
    </div>
  );
}

export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  render(): ReactNode {
    return this.state.crashed ? <Crashed /> : this.props.children;
  }
}

import { Timer } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useApi } from "../api";
import { useMessages } from "../i18n";
import { Badge } from "../ui";
import { messages } from "./messages";

function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (value: number): string => String(value).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

export function Countdown({ until }: { until: string }): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const [now, setNow] = useState(() => api.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(api.now()), 1000);
    return () => clearInterval(timer);
  }, [api]);
  const seconds = Math.max(0, Math.round((Date.parse(until) - now) / 1000));
  return (
    <span className="countdown" role="timer" aria-label={t.timeLeft}>
      <Badge tone={seconds <= 15 ? "danger" : "neutral"} icon={Timer}>
        {clock(seconds)}
      </Badge>
    </span>
  );
}

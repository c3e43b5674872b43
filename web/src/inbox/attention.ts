import { useEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { useMessages } from "../i18n";
import { useStored } from "../shell/stored";
import { revealed } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";
import { askerOf } from "./standing";

export function useNotificationChoice(): [boolean, (wanted: boolean) => void] {
  const [choice, store] = useStored("notifications");
  const granted = "Notification" in window && Notification.permission === "granted";
  return [choice === "on" && granted, (wanted) => store(wanted ? "on" : "off")];
}

/** Puts the count in the tab's title and, for those who opted in, shows a notification while they look elsewhere. */
export function useAttention(requests: Request[]): void {
  const t = useMessages(messages);
  const navigate = useNavigate();
  const [notify] = useNotificationChoice();
  const known = useRef(new Map<string, Notification | undefined>());

  useEffect(() => {
    document.title = requests.length > 0 ? `(${requests.length}) Gatehouse` : "Gatehouse";
    return () => void (document.title = "Gatehouse");
  }, [requests.length]);

  useEffect(() => {
    function show(request: Request): Notification | undefined {
      try {
        // It leaves out the resource: a notification cuts text short, and shows on a locked screen.
        const notification = new Notification("Gatehouse", {
          body: `${revealed(askerOf(request))} ${t.wants[request.permissionType]}`,
          tag: request.id,
        });
        notification.onclick = () => {
          focus();
          void navigate(`/inbox?request=${encodeURIComponent(request.id)}`);
        };
        return notification;
      } catch {
        return undefined; // Phones notify only from a service worker.
      }
    }

    const before = known.current;
    known.current = new Map(
      requests.map((request) => [
        request.id,
        before.has(request.id) || !notify || document.hasFocus() ? before.get(request.id) : show(request),
      ]),
    );
    before.forEach((notification, id) => known.current.has(id) || notification?.close());
  }, [requests, notify, navigate, t]);

  // They belong to this user, and go when the user does.
  useEffect(() => () => known.current.forEach((notification) => notification?.close()), []);
}

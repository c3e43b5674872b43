import { CircleAlert, CircleCheck, Inbox, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, type Loaded, type Paged } from "../api";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import type { Tone } from "./Badge";
import { Button } from "./Button";
import { SafeText } from "./SafeText";

const toneIcons: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "neutral", icon, action, children }: NoticeProps): ReactNode {
  const Icon = icon ?? toneIcons[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

/** What to say in place of a message that the browser or a library wrote for programmers. */
function ownWordsFor(error: Error, t: typeof common.en): string | undefined {
  if (error instanceof ApiError) {
    const byCode: Record<string, string> = {
      unreachable: t.unreachable,
      already_made: t.alreadyMade,
      issuer_unreachable: t.issuerUnreachable,
      sign_in_stale: t.signInStale,
    };
    return byCode[error.code];
  }
  if (error.name === "NotReadableError" || error.name === "NotFoundError") return t.fileUnreadable;
  const isBrowsers = [TypeError, SyntaxError, RangeError, DOMException].some((kind) => error instanceof kind);
  return isBrowsers ? t.browserFailed : undefined;
}

/** Renders nothing without an error. */
export function ErrorNotice({ error, onRetry }: { error: Error | undefined; onRetry?: () => void }): ReactNode {
  const t = useMessages(common);
  if (!error) return null;
  const retry = onRetry && (
    <Button size="small" onClick={onRetry}>
      {t.retry}
    </Button>
  );
  return (
    <Notice tone="danger" action={retry}>
      {ownWordsFor(error, t) ?? <SafeText text={error.message} />}
    </Notice>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" />
      {useMessages(common).loading}
    </div>
  );
}

export function Empty({
  icon: Icon = Inbox,
  title,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <p className="strong">{title}</p>
      {children && <div className="muted stack">{children}</div>}
    </div>
  );
}

interface AwaitProps<Data> {
  query: Loaded<Data> | (Loaded<Data> & Pick<Paged<unknown>, "hasMore" | "loadMore">);
  /** Shown instead of the children when the data is an empty list. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** The loading, error and empty states of useQuery or usePaged, and the latter's "Load more". */
export function Await<Data>({ query, empty, children }: AwaitProps<Data>): ReactNode {
  const t = useMessages(common);
  const { data, error } = query;
  return (
    <>
      <ErrorNotice error={error} onRetry={query.reload} />
      {data === undefined
        ? !error && <Loading />
        : empty && Array.isArray(data) && data.length === 0
          ? empty
          : children(data)}
      {"hasMore" in query && query.hasMore && (
        <div className="row center">
          <Button busy={query.loading} onClick={query.loadMore}>
            {t.loadMore}
          </Button>
        </div>
      )}
    </>
  );
}

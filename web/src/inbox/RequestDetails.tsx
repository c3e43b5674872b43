import { Database, FileText, Globe, type LucideIcon, SquareFunction, Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../api";
import { graphql } from "../gql";
import type { PermissionType } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Arguments, CodeBlock, Diff, Facts, FurtherActions, Notice, Parts, Reason, revealed, SafeText } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";
import { askerOf } from "./standing";

const icons: Record<PermissionType, LucideIcon> = {
  COMMAND_LINE: Terminal,
  NETWORK_ACCESS: Globe,
  FILE_ACCESS: FileText,
  FUNCTION: SquareFunction,
  DATA_ACCESS: Database,
};

/** Who asks for what. The children stand at its end. */
export function RequestHeading({
  request,
  id,
  children,
}: {
  request: Request;
  id: string;
  children: ReactNode;
}): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const viewer = useViewer();
  const { caller, permissionType, access } = request;
  const Icon = icons[permissionType];
  return (
    <div className="request-heading">
      <span className="request-icon">
        <Icon />
      </span>
      <div className="grow">
        <h2 id={id}>
          <SafeText text={askerOf(request)} />{" "}
          <span className="request-wish">
            {permissionType === "FILE_ACCESS" && access ? t.wantsFile[access] : t.wants[permissionType]}
          </span>
        </h2>
        <p className="hint safe-text">
          {caller.ownerUserId !== viewer.id && `${t.actingFor(revealed(caller.ownerName ?? caller.ownerUserId))} · `}
          {format.dateTime(request.createdAt)}
        </p>
      </div>
      {children}
    </div>
  );
}

/** Leaves out what would only repeat the request's own text. */
function partsWorthShowing({ resource, also, parts }: Request): Request["parts"] {
  const shown = new Set([resource, ...also.map((action) => action.resource)]);
  const others = parts.filter(({ text, effect, result }) => effect || result !== "ASK_USER" || !shown.has(text));
  const othersAsk = others.some(({ result }) => result === "ASK_USER");
  return others.length === 0 || (othersAsk && also.length === 0) ? others : parts;
}

/** Whether it can stay in sight, and leave room to read the rest of its card. */
const isShort = (resource: string): boolean => resource.length <= 120 && !resource.includes("\n");

export function RequestDetails({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const code = (text: string | null | undefined): ReactNode => (text ? <SafeText code text={text} /> : null);
  return (
    <>
      <div className={isShort(request.resource) ? "request-subject" : undefined}>
        <CodeBlock text={request.resource} />
      </div>
      <Arguments text={request.arguments} />
      <FurtherActions of={request} />
      {request.warning && (
        <Notice tone="warning">
          <Reason text={request.warning} />
        </Notice>
      )}
      <Parts parts={partsWorthShowing(request)} />
      {request.diff && (
        <figure className="stack tight">
          <figcaption className="hint">{t.diff}</figcaption>
          <Diff text={request.diff} />
        </figure>
      )}
      <Facts
        facts={[
          [t.why, <Reason text={request.reason} />],
          [t.agentSays, request.description ? <SafeText text={request.description} limit={300} /> : null],
          [t.folder, code(request.cwd)],
          [t.tool, code(request.tool)],
          [t.project, request.projectId ? <ProjectName id={request.projectId} /> : null],
        ]}
      />
    </>
  );
}

const projectQuery = graphql(`
  query RequestProject($id: ID!) {
    project(id: $id) {
      name
    }
  }
`);

function ProjectName({ id }: { id: string }): ReactNode {
  return <SafeText text={useQuery(projectQuery, { id }).data?.project.name ?? id} />;
}

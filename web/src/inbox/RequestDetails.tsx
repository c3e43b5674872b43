import { Database, FileText, Globe, type LucideIcon, SquareFunction, Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../api";
import { graphql } from "../gql";
import type { PermissionType } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useViewer } from "../session/viewer";
import { Badge, CodeBlock, Diff, Facts, FurtherActions, Notice, ResultBadge, revealed, SafeText } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";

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
          <SafeText text={caller.name} />{" "}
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

export function RequestDetails({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { parts } = request;
  const shown = new Set([request, ...request.also].map(({ resource }) => resource));
  const code = (text: string | null | undefined): ReactNode => (text ? <SafeText code text={text} /> : null);
  return (
    <>
      <CodeBlock text={request.resource} />
      <FurtherActions of={request} />
      {request.warning && (
        <Notice tone="warning">
          <SafeText text={request.warning} />
        </Notice>
      )}
      {/* Parts are worth showing when one reads differently, such as a path made absolute, or does not ask. */}
      {parts.some((part) => !shown.has(part.text) || (shown.size > 1 && part.result !== "ASK_USER")) && (
        <ul className="plain-list request-parts" aria-label={t.parts}>
          {parts.map((part, index) => (
            <li key={index}>
              <span className="hint nowrap">
                {part.access ? words.access[part.access] : words.permissionType[part.permissionType]}
              </span>
              <span className="grow">{code(part.text)}</span>
              {part.result ? <ResultBadge result={part.result} /> : <Badge>{t.partUndecided}</Badge>}
            </li>
          ))}
        </ul>
      )}
      {request.diff && (
        <figure className="stack tight">
          <figcaption className="hint">{t.diff}</figcaption>
          <Diff text={request.diff} />
        </figure>
      )}
      <Facts
        facts={[
          [t.why, <SafeText text={request.reason} />],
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

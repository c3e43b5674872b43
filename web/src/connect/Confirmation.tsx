import { type ReactNode, useState } from "react";
import { useMutation, usePaged } from "../api";
import type { MachineRequestQuery } from "../gql/graphql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useViewer } from "../session/viewer";
import { Badge, ErrorNotice, Facts, Notice, revealed, SafeText, Section, SelectField, StillButton } from "../ui";
import { messages } from "./messages";
import { confirmMutation, projectsQuery, refuseMutation } from "./operations";

type Request = MachineRequestQuery["connectRequest"];

export function Confirmation({ request, projectRequired }: { request: Request; projectRequired: boolean }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const confirm = useMutation(confirmMutation);
  const refuse = useMutation(refuseMutation);
  const [projectId, setProjectId] = useState("");
  const { code, obstacle } = request;
  const mayChoose = !request.project && request.agents.some(({ connected }) => !connected);
  const projects = usePaged(projectsQuery, mayChoose ? {} : undefined, (data) => data.projects, Infinity);
  const choices = (projects.data ?? []).map(({ id, name }) => ({ value: id, label: revealed(name) }));
  const mustChoose = mayChoose && projectRequired;
  return (
    <Section title={t.question}>
      <Notice tone="warning">{t.caution}</Notice>
      <Wish request={request} />
      {(choices.length > 0 || mustChoose) && (
        <SelectField
          label={t.project}
          hint={mustChoose ? t.projectRequired : t.projectHint}
          options={[{ value: "", label: mustChoose ? t.choose : words.none }, ...choices]}
          value={projectId}
          onChange={setProjectId}
        />
      )}
      {obstacle && (
        <Notice tone="danger">
          <SafeText text={obstacle} />
        </Notice>
      )}
      <ErrorNotice error={confirm.error ?? refuse.error ?? projects.error} />
      <div className="row">
        <StillButton
          variant="primary"
          busy={confirm.busy}
          disabled={!!obstacle || (mustChoose && !projectId)}
          onClick={() => void confirm.run({ code, projectId: projectId || null })}
        >
          {t.confirm}
        </StillButton>
        <StillButton busy={refuse.busy} onClick={() => void refuse.run({ code })}>
          {t.refuse}
        </StillButton>
      </div>
    </Section>
  );
}

/** All that confirming gives, with nothing cut short. */
function Wish({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const viewer = useViewer();
  const agents = request.agents.map(({ id, name, callerName, connected }) => (
    <p key={id} className="row">
      <span className="strong">
        <SafeText text={name} />
      </span>
      <Badge tone={connected ? "neutral" : "accent"}>{connected ? t.keptCaller : t.newCaller}</Badge>
      <SafeText text={callerName} />
    </p>
  ));
  const folders = (
    <>
      {request.trust.map((folder) => (
        <p key={folder}>
          <SafeText code text={folder} limit={Infinity} />
        </p>
      ))}
      <p className="hint">{t.trustHint}</p>
    </>
  );
  return (
    <Facts
      facts={[
        [t.code, <strong className="mono">{request.code}</strong>],
        [t.machine, <SafeText text={request.machine} />],
        [t.address, request.address],
        [t.owner, <SafeText text={viewer.name || viewer.id} />],
        [t.agents, <div className="stack tight">{agents}</div>],
        [t.trust, request.trust.length > 0 ? folders : words.none],
        [t.project, request.project ? <SafeText text={request.project} /> : null],
      ]}
    />
  );
}

import { type ReactNode, useState } from "react";
import { useCreation, useMutation, useQuery } from "../api";
import { graphql } from "../gql";
import type { MyCallersQuery } from "../gql/graphql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useViewer } from "../session/viewer";
import { changedFrom } from "../shell/changed";
import { Checkbox, FormDialog, optionsOf, revealed, SelectField, TextField } from "../ui";
import { callerMessages } from "./messages";

export type Caller = MyCallersQuery["callers"]["nodes"][number];

const projectsQuery = graphql(`
  query MyProjects {
    projects(first: 100) {
      nodes {
        id
        name
      }
    }
  }
`);

const createMutation = graphql(`
  mutation CreateMyCaller($input: CallerCreateInput!, $idempotencyKey: String) {
    callerCreate(input: $input, idempotencyKey: $idempotencyKey) {
      token
    }
  }
`);

const updateMutation = graphql(`
  mutation UpdateMyCaller($input: CallerUpdateInput!) {
    callerUpdate(input: $input) {
      id
    }
  }
`);

const rotateMutation = graphql(`
  mutation RotateMyCallerToken($id: ID!, $expiresAt: DateTime) {
    callerTokenRotate(id: $id, expiresAt: $expiresAt) {
      token
    }
  }
`);

const revokeMutation = graphql(`
  mutation RevokeMyCaller($id: ID!) {
    callerRevoke(id: $id) {
      id
    }
  }
`);

interface Closable {
  onClose: () => void;
}

interface Issuing extends Closable {
  onIssued: (issued: { name: string; token: string }) => void;
}

interface Basics {
  name: string;
  isCurator: boolean;
  timeoutSeconds?: number | null;
}

function BasicFields({ value, onChange }: { value: Basics; onChange: (value: Basics) => void }): ReactNode {
  const t = useMessages(callerMessages);
  const words = useMessages(common);
  const { canCreateCurators } = useViewer();
  return (
    <>
      <TextField required label={words.name} value={value.name} onChange={(name) => onChange({ ...value, name })} />
      <Checkbox
        label={t.curator}
        hint={t.curatorHint}
        checked={value.isCurator}
        disabled={!canCreateCurators && !value.isCurator}
        onChange={(isCurator) => onChange({ ...value, isCurator })}
      />
      <TextField
        type="number"
        min={1}
        max={86400}
        label={t.timeout}
        hint={t.timeoutHint}
        value={String(value.timeoutSeconds ?? "")}
        onChange={(text) => onChange({ ...value, timeoutSeconds: text ? Number(text) : undefined })}
      />
    </>
  );
}

function LifetimeField({ days, onChange }: { days: string; onChange: (days: string) => void }): ReactNode {
  const t = useMessages(callerMessages);
  return <SelectField<string> label={t.lifetime} value={days} options={optionsOf(t.lifetimes)} onChange={onChange} />;
}

function ProjectField(props: { value: string; onChange: (id: string) => void }): ReactNode {
  const t = useMessages(callerMessages);
  const words = useMessages(common);
  const projects = useQuery(projectsQuery, {}).data?.projects.nodes ?? [];
  const options = [
    { value: "", label: words.none },
    ...projects.map(({ id, name }) => ({ value: id, label: revealed(name) })),
  ];
  return (
    projects.length > 0 && <SelectField<string> label={t.project} hint={t.projectHint} options={options} {...props} />
  );
}

function expiryAfter(days: string, now = Date.now()): string | undefined {
  return days === "0" ? undefined : new Date(now + Number(days) * 86_400_000).toISOString();
}

export function CreateCaller({ onIssued, onClose }: Issuing): ReactNode {
  const t = useMessages(callerMessages);
  const words = useMessages(common);
  const create = useCreation(createMutation);
  const [basics, setBasics] = useState<Basics>({ name: "", isCurator: useViewer().canCreateCurators });
  const [days, setDays] = useState("90");
  const [projectId, setProjectId] = useState("");

  async function submit(): Promise<unknown> {
    const data = await create.run({
      input: { ...basics, projectId: projectId || undefined, expiresAt: expiryAfter(days, create.now()) },
    });
    if (data) onIssued({ name: basics.name, token: data.callerCreate.token });
    return data;
  }

  return (
    <FormDialog title={t.create} submitLabel={words.create} action={create} onSubmit={submit} onClose={onClose}>
      <BasicFields value={basics} onChange={setBasics} />
      <LifetimeField days={days} onChange={setDays} />
      <ProjectField value={projectId} onChange={setProjectId} />
    </FormDialog>
  );
}

export function EditCaller({ caller, onClose }: Closable & { caller: Caller }): ReactNode {
  const t = useMessages(callerMessages);
  const update = useMutation(updateMutation);
  const [shown] = useState<Basics>({
    name: caller.name,
    isCurator: caller.isCurator,
    timeoutSeconds: caller.timeoutSeconds,
  });
  const [basics, setBasics] = useState(shown);
  const [projectId, setProjectId] = useState("");
  return (
    <FormDialog
      title={t.edit(revealed(caller.name))}
      action={update}
      onSubmit={() =>
        update.run({ input: { id: caller.id, projectId: projectId || undefined, ...changedFrom(shown, basics) } })
      }
      onClose={onClose}
    >
      <BasicFields value={basics} onChange={setBasics} />
      {!caller.projectId && <ProjectField value={projectId} onChange={setProjectId} />}
    </FormDialog>
  );
}

export function RotateToken({ caller, onIssued, onClose }: Issuing & { caller: Caller }): ReactNode {
  const t = useMessages(callerMessages);
  const rotate = useMutation(rotateMutation);
  const [days, setDays] = useState("90");

  async function submit(): Promise<unknown> {
    const data = await rotate.run({ id: caller.id, expiresAt: expiryAfter(days) });
    if (data) onIssued({ name: caller.name, token: data.callerTokenRotate.token });
    return data;
  }

  return (
    <FormDialog title={t.rotate} submitLabel={t.rotate} action={rotate} onSubmit={submit} onClose={onClose}>
      <p>{t.rotateHint}</p>
      <LifetimeField days={days} onChange={setDays} />
    </FormDialog>
  );
}

export function RevokeCaller({ caller, onClose }: Closable & { caller: Caller }): ReactNode {
  const t = useMessages(callerMessages);
  const revoke = useMutation(revokeMutation);
  return (
    <FormDialog
      danger
      title={t.revokeTitle(revealed(caller.name))}
      submitLabel={t.revoke}
      action={revoke}
      onSubmit={() => revoke.run({ id: caller.id })}
      onClose={onClose}
    >
      <p>{t.revokeHint}</p>
    </FormDialog>
  );
}

import { Folder, FolderMinus, FolderPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi, useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { Access } from "../../gql/graphql";
import { useFormat, useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import {
  Await,
  Badge,
  CodeBlock,
  Empty,
  FormDialog,
  optionsOf,
  SafeText,
  SelectField,
  Table,
  TextField,
} from "../../ui";
import { messages as shared } from "../messages";
import { type Closable, Confirm, DialogButton, RowAction } from "../parts/dialogs";
import { DurationFields, durationOf, expiryOf } from "../parts/time";
import { messages } from "./messages";

const foldersQuery = graphql(`
  query AdminFolders($userId: ID!) {
    directoryGrants(userId: $userId) {
      id
      path
      access
      expiresAt
      workspace
    }
  }
`);

const grantMutation = graphql(`
  mutation AdminGrantFolder($input: DirectoryGrantCreateInput!) {
    directoryGrantCreate(input: $input) {
      id
    }
  }
`);

const revokeMutation = graphql(`
  mutation AdminRevokeFolder($id: ID!) {
    directoryGrantRevoke(id: $id) {
      id
    }
  }
`);

export function Folders({ userId }: { userId: string }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const format = useFormat();
  const query = useQuery(foldersQuery, { userId });
  return (
    <>
      <p className="muted">{t.foldersHint}</p>
      <Await
        query={{ ...query, data: query.data?.directoryGrants }}
        empty={<Empty icon={Folder} title={t.noFolders} />}
      >
        {(rows) => (
          <Table
            label={t.folders}
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              {
                header: t.path,
                cell: ({ path, workspace }) => (
                  <>
                    <SafeText code text={path} /> {workspace && <Badge>{t.workspace}</Badge>}
                  </>
                ),
              },
              { header: a.access, cell: ({ access }) => <span className="nowrap">{t.folderAccess[access]}</span> },
              {
                header: a.expires,
                cell: ({ expiresAt }) => (
                  <span className="hint">{expiresAt ? format.dateTime(expiresAt) : words.never}</span>
                ),
              },
              {
                header: words.actions,
                actions: true,
                cell: ({ id, path, workspace }) =>
                  !workspace && (
                    <RowAction
                      icon={FolderMinus}
                      label={a.revoke}
                      of={path}
                      dialog={(close) => (
                        <Confirm
                          title={t.revokeFolderTitle}
                          submitLabel={a.revoke}
                          mutation={revokeMutation}
                          variables={{ id }}
                          onClose={close}
                        >
                          <CodeBlock text={path} />
                          <p>{t.revokeFolderHint}</p>
                        </Confirm>
                      )}
                    />
                  ),
              },
            ]}
          />
        )}
      </Await>
      <div className="row">
        <DialogButton icon={FolderPlus} dialog={(close) => <GrantDialog userId={userId} onClose={close} />}>
          {t.grantFolder}
        </DialogButton>
      </div>
    </>
  );
}

function GrantDialog({ userId, onClose }: Closable & { userId: string }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const api = useApi();
  const grant = useMutation(grantMutation);
  const [path, setPath] = useState("");
  const [access, setAccess] = useState<Access>("READ");
  const [duration, setDuration] = useState(durationOf(undefined));
  return (
    <FormDialog
      title={t.grantFolder}
      submitLabel={t.grant}
      action={grant}
      onSubmit={() => grant.run({ input: { userId, path, access, expiresAt: expiryOf(duration, api.now()) } })}
      onClose={onClose}
    >
      <TextField required mono autoCapitalize="off" label={t.path} hint={t.pathHint} value={path} onChange={setPath} />
      <div className="columns">
        <SelectField
          label={a.access}
          options={optionsOf(t.folderAccess)}
          value={access}
          onChange={(next) => setAccess(next)}
        />
        <DurationFields value={duration} onChange={setDuration} />
      </div>
    </FormDialog>
  );
}

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation } from "../../api";
import type { EffectiveToolPermission, ToolAction } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import {
  Button,
  type Column,
  ErrorNotice,
  ResultBadge,
  revealed,
  SafeText,
  SelectField,
  Table,
  TextField,
} from "../../ui";
import { messages as shared } from "../messages";
import { keyOf } from "../parts/filters";
import { nouns } from "./LayerCard";
import { messages } from "./messages";
import { type Layer, listedIn, setMutation } from "./operations";

interface MatrixProps {
  layers: Layer[];
  catalog: ToolAction[];
  /** The server's own result, which it has only for a caller. It also counts built-in skills that are off. */
  effective: EffectiveToolPermission[] | undefined;
}

export function Matrix({ layers, catalog, effective }: MatrixProps): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const [added, setAdded] = useState<string[]>([]);
  const names = [
    ...new Set([...[catalog, ...layers.map(({ actions }) => actions)].flat().map(({ name }) => name), ...added]),
  ];

  function result(name: string): ReactNode {
    const denying = layers.filter((layer) => !(listedIn(layer, name) ?? layer.allowUnlisted));
    const server = effective?.find((action) => action.name === name);
    const allowed = server?.allowed ?? denying.length === 0;
    const deniers = server?.deniedBy ?? denying.map(({ subject }) => `the ${nouns[subject.kind]}`);
    const deniedBy = deniers.map((denier) => {
      const known = keyOf(t.layers, denier);
      return known ? t.layers[known] : denier;
    });
    return (
      <>
        <ResultBadge result={allowed ? "ALLOWED" : "DENIED"} />
        {!allowed && (
          <p className="hint">
            <SafeText text={t.deniedBy(deniedBy)} />
          </p>
        )}
      </>
    );
  }

  const columns: Column<string>[] = [
    {
      header: t.action,
      cell: (name) => (
        <>
          <SafeText code text={name} />
          <p className="hint">{catalog.find((action) => action.name === name)?.description}</p>
        </>
      ),
    },
    ...layers.map((layer) => ({
      header: a[nouns[layer.subject.kind]],
      cell: (name: string) => <Cell layer={layer} name={name} />,
    })),
    { header: effective ? t.effective : a.result, cell: result },
  ];
  return (
    <div className="matrix stack">
      <Table label={a.pages.tools} columns={columns} rows={names} rowKey={(name) => name} />
      <AddAction onAdd={(name) => setAdded([...added, name])} />
    </div>
  );
}

const allowedOf = { ALLOWED: true, DENIED: false, UNLISTED: null };
type Choice = keyof typeof allowedOf;

function choiceOf(listed: boolean | undefined): Choice {
  return listed === undefined ? "UNLISTED" : listed ? "ALLOWED" : "DENIED";
}

function Cell({ layer, name }: { layer: Layer; name: string }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const set = useMutation(setMutation);
  const saved = choiceOf(listedIn(layer, name));
  const [hoped, setHoped] = useState<Choice>();
  const answered = set.data && choiceOf(listedIn(set.data.toolPermissionsSet, name));
  // A caller shows what its owner and the admins both allow, so the answer can differ from the choice.
  const [overruled, setOverruled] = useState(false);
  if (hoped && !set.busy && (set.error || answered === saved)) {
    setOverruled(answered === "DENIED" && hoped !== "DENIED");
    setHoped(undefined);
  }
  const shown = hoped ?? saved;

  function choose(choice: Choice): void {
    setHoped(choice);
    void set.run({ input: { subject: layer.subject, actions: [{ name, allowed: allowedOf[choice] }] } });
  }

  return (
    <div className={`matrix-cell result-${shown}`}>
      <SelectField
        hideLabel
        label={a.of(a[nouns[layer.subject.kind]], revealed(name))}
        hint={overruled && t.ownerDenies}
        value={shown}
        onChange={choose}
        options={[
          { value: "UNLISTED", label: layer.allowUnlisted ? t.unlistedAllowed : t.unlistedDenied },
          { value: "ALLOWED", label: words.result.ALLOWED },
          { value: "DENIED", label: words.result.DENIED },
        ]}
      />
      <ErrorNotice error={set.error} />
    </div>
  );
}

function AddAction({ onAdd }: { onAdd: (name: string) => void }): ReactNode {
  const t = useMessages(messages);
  const [name, setName] = useState("");
  return (
    <form
      className="inline-form"
      onSubmit={(event) => {
        event.preventDefault();
        onAdd(name.trim().toLowerCase());
        setName("");
      }}
    >
      <TextField
        required
        mono
        autoCapitalize="off"
        pattern="\s*[^\s:]+:\S+\s*"
        title={t.actionForm}
        label={t.otherAction}
        placeholder="billing:refund"
        value={name}
        onChange={setName}
      />
      <Button type="submit" icon={Plus}>
        {t.addRow}
      </Button>
    </form>
  );
}

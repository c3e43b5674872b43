import { type ReactNode, useId, useState } from "react";
import { useMutation } from "../../api";
import { useMessages } from "../../i18n";
import { ErrorNotice, SelectField, SwitchRow } from "../../ui";
import { messages as shared } from "../messages";
import { type Closable, Confirm, DialogButton } from "../parts/dialogs";
import { Name } from "../parts/names";
import { messages } from "./messages";
import { type Layer, setMutation, templateMutation } from "./operations";

interface Props {
  layer: Layer;
  templates: { name: string; description: string }[];
}

export const nouns = { USER: "user", CALLER: "caller", PROJECT: "project" } as const;

/** What holds for a whole column of the matrix. */
export function LayerCard({ layer, templates }: Props): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const set = useMutation(setMutation);
  const titleId = useId();
  const { subject } = layer;
  const noun = nouns[subject.kind];
  const [overruled, setOverruled] = useState(false);

  async function setUnlisted(allowUnlisted: boolean): Promise<true | undefined> {
    const saved = (await set.run({ input: { subject, allowUnlisted } }))?.toolPermissionsSet.allowUnlisted;
    setOverruled(allowUnlisted && saved === false);
    return saved === allowUnlisted || undefined;
  }

  return (
    <section className="card stack tight" aria-labelledby={titleId}>
      <div className="row unbroken">
        <h2 id={titleId} className="grow">
          <span className="eyebrow">{a[noun]}</span> <Name kind={noun} id={subject.id} />
        </h2>
        <DialogButton
          size="small"
          dialog={(close) => <TemplateDialog layer={layer} templates={templates} onClose={close} />}
        >
          {t.template}
        </DialogButton>
      </div>
      <SwitchRow
        label={t.allowUnlisted}
        checked={layer.allowUnlisted}
        hint={overruled && t.ownerDenies}
        onChange={setUnlisted}
      />
      <ErrorNotice error={set.error} />
    </section>
  );
}

function TemplateDialog({ layer: { subject }, templates, onClose }: Props & Closable): ReactNode {
  const t = useMessages(messages);
  const [template, setTemplate] = useState(templates[0]?.name ?? "");
  return (
    <Confirm
      title={t.templateTitle}
      submitLabel={t.replace}
      mutation={templateMutation}
      variables={{ subject, template }}
      onClose={onClose}
    >
      <SelectField
        label={t.template}
        hint={templates.find(({ name }) => name === template)?.description}
        options={templates.map(({ name }) => ({ value: name, label: name }))}
        value={template}
        onChange={setTemplate}
      />
      <p>{t.templateHints[subject.kind]}</p>
    </Confirm>
  );
}

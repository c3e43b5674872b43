import { FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "react-router";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import type { PermissionInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import {
  Await,
  Button,
  Empty,
  FurtherActions,
  optionsOf,
  Page,
  Parts,
  Reason,
  ResultBadge,
  SelectField,
  TextArea,
  TextField,
} from "../../ui";
import { messages as shared } from "../messages";
import { RulePattern, RuleResult } from "../rules/RuleSummary";
import { CallerField, OptionalSelect, ProjectField } from "../parts/pickers";
import { UserField } from "../parts/users";
import { Chains } from "./Chains";
import { messages } from "./messages";

const evaluateQuery = graphql(`
  query AdminEvaluate($input: PermissionInput!) {
    permissionEvaluate(input: $input) {
      result
      decidedBy
      reason
      rule {
        ...AdminRule
      }
      parts {
        permissionType
        text
        access
        effect
        result
      }
      trace {
        stage
        part
        result
        reason
        decisive
      }
    }
  }
`);

const examples = {
  COMMAND_LINE: "git status && npm publish",
  FILE_ACCESS: "/srv/app/.env",
  NETWORK_ACCESS: "https://github.com/acme/app",
  FUNCTION: "billing.refund",
  DATA_ACCESS: "crm.customers",
};

/** A link may bring a check along as its state, which keeps a command's secrets out of the address. */
export function EvaluatePage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const linked = (useLocation().state ?? undefined) as PermissionInput | undefined;
  const [input, setInput] = useState<PermissionInput>(linked ?? { permissionType: "COMMAND_LINE", resource: "" });
  const [userId, setUserId] = useState("");
  const [asked, setAsked] = useState(linked && { input: linked, round: 0 });
  const type = input.permissionType;

  function set(changes: Partial<PermissionInput>): void {
    setInput({ ...input, ...changes });
    setAsked(undefined);
  }

  return (
    <Page title={a.pages.evaluate} description={t.description}>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          setAsked({
            input: { ...input, arguments: input.arguments?.trim() || undefined },
            round: (asked?.round ?? 0) + 1,
          });
        }}
      >
        <div className="filters">
          <UserField
            blank={a.any}
            value={userId}
            onChange={(id) => {
              setUserId(id);
              set({ callerId: undefined });
            }}
          />
          <CallerField
            required
            blank={t.chooseCaller}
            userId={userId}
            value={input.callerId ?? ""}
            onChange={(callerId, caller) => set({ callerId, projectId: caller?.projectId })}
          />
          <ProjectField
            blank={words.none}
            value={input.projectId ?? ""}
            onChange={(id) => set({ projectId: id || undefined })}
          />
          <SelectField
            label={a.type}
            options={optionsOf(words.permissionType)}
            value={type}
            onChange={(permissionType) =>
              set({ permissionType, access: undefined, cwd: undefined, arguments: undefined })
            }
          />
        </div>
        <TextArea
          required
          mono
          rows={2}
          autoCapitalize="off"
          label={a.resource}
          placeholder={examples[type]}
          value={input.resource}
          onChange={(resource) => set({ resource, also: undefined })}
        />
        {type === "FUNCTION" && (
          <TextArea
            mono
            rows={3}
            autoCapitalize="off"
            label={words.arguments}
            hint={t.argumentsHint}
            placeholder='{"amount": 120}'
            value={input.arguments ?? ""}
            onChange={(text) => set({ arguments: text || undefined })}
          />
        )}
        <FurtherActions of={input} />
        <div className="filters">
          {(type === "FILE_ACCESS" || type === "DATA_ACCESS") && (
            <OptionalSelect
              label={a.access}
              blank={a.readAndWrite}
              names={words.access}
              value={input.access}
              onChange={(access) => set({ access })}
            />
          )}
          {(type === "FILE_ACCESS" || type === "COMMAND_LINE") && (
            <TextField
              mono
              label={t.cwd}
              placeholder={t.optional}
              value={input.cwd ?? ""}
              onChange={(cwd) => set({ cwd: cwd || undefined })}
            />
          )}
          <TextField
            mono
            label={t.tool}
            placeholder={t.optional}
            value={input.tool ?? ""}
            onChange={(tool) => set({ tool: tool || undefined })}
          />
          <div className="filter-actions">
            <Button type="submit" variant="primary" icon={FlaskConical}>
              {t.evaluate}
            </Button>
          </div>
        </div>
      </form>
      {asked ? (
        <Answer key={asked.round} input={asked.input} />
      ) : (
        <Empty icon={FlaskConical} title={t.empty}>
          {t.emptyHint}
        </Empty>
      )}
    </Page>
  );
}

function Answer({ input }: { input: PermissionInput }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const query = useQuery(evaluateQuery, { input });
  return (
    <div className="stack" aria-live="polite">
      <Await query={query}>
        {({ permissionEvaluate: { result, decidedBy, reason, rule, parts, trace } }) => (
          <>
            <section className={`card stack tight verdict result-${result}`} aria-label={t.answer}>
              <div className="row">
                <h2>{rule?.approval ? t.needsApproval : t.verdicts[result]}</h2>
                <ResultBadge result={result} />
              </div>
              <p>
                <span className="strong">{t.decidedBy(words.stage[decidedBy])}</span> <Reason text={reason} />
              </p>
              {(parts.length > 1 || parts[0]?.effect) && <Parts parts={parts} />}
              {rule && (
                <div className="code-block">
                  <div className="grow">
                    <RulePattern rule={rule} />
                  </div>
                  <RuleResult rule={rule} />
                </div>
              )}
            </section>
            <Chains trace={trace} parts={parts} />
          </>
        )}
      </Await>
    </div>
  );
}

import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { ApiError, useQuery } from "../api";
import { useMessages } from "../i18n";
import { Await, Button, CodeBlock, Notice, Page, TextField } from "../ui";
import { Confirmation } from "./Confirmation";
import { messages } from "./messages";
import { requestQuery } from "./operations";

export default function ConnectPage(): ReactNode {
  const t = useMessages(messages);
  const code = useSearchParams()[0].get("user_code");
  return (
    <Page narrow title={t.title} description={t.description}>
      {code ? <Request key={code} code={code} /> : <CodeForm />}
    </Page>
  );
}

function CodeForm({ typed = "" }: { typed?: string }): ReactNode {
  const t = useMessages(messages);
  const [, setParams] = useSearchParams();
  const [code, setCode] = useState(typed);
  return (
    <form
      className="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        setParams({ user_code: code });
      }}
    >
      <figure className="stack tight">
        <figcaption className="hint">{t.run}</figcaption>
        <CodeBlock copy text={`gatehouse connect --url ${location.origin}`} />
      </figure>
      <TextField mono required autoComplete="off" label={t.code} hint={t.codeHint} value={code} onChange={setCode} />
      <div className="row">
        <Button type="submit" variant="primary">
          {t.next}
        </Button>
      </div>
    </form>
  );
}

function Request({ code }: { code: string }): ReactNode {
  const t = useMessages(messages);
  const query = useQuery(requestQuery, { code });
  const ownWords: Record<string, string> = t.errors;
  const refusal = query.error instanceof ApiError && ownWords[query.error.code];
  if (refusal) {
    return (
      <>
        <Notice tone="danger">{refusal}</Notice>
        <CodeForm typed={code} />
      </>
    );
  }
  return (
    <Await query={query}>
      {({ connectRequest: request, projectRequired }) =>
        request.status === "PENDING" ? (
          <Confirmation request={request} projectRequired={projectRequired} />
        ) : (
          <>
            <Notice tone={["REFUSED", "EXPIRED"].includes(request.status) ? "warning" : "success"}>
              {t.ended[request.status]}
            </Notice>
            <p className="row">
              <Link to="/settings/callers">{t.callers}</Link>
              <Link to="/connect">{t.another}</Link>
            </p>
          </>
        )
      }
    </Await>
  );
}

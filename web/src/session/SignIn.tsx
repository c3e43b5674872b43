import { Building2, ShieldCheck, User } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "../i18n";
import { AppearanceControls } from "../shell/AppearanceControls";
import { Button, ErrorNotice, TextField } from "../ui";
import { messages } from "./messages";
import { session, type SessionState } from "./session";

export function SignIn({ state }: { state: SessionState }): ReactNode {
  const t = useMessages(messages);
  const { oidc, demoUsers } = state.config;
  const [token, setToken] = useState("");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(state.error);

  function attempt(signIn: Promise<void>): void {
    setBusy(true);
    setError(undefined);
    signIn.catch(setError).finally(() => setBusy(false));
  }

  function submit(): void {
    // A token copied from a terminal or a header comes wrapped, quoted or with its scheme.
    const cleaned = token.replace(/^["'\s]*(authorization:\s*)?bearer\s+/i, "").replace(/["'\s]/g, "");
    if (/^[\w.~+/=-]+$/.test(cleaned)) attempt(session.signInWithToken(cleaned));
    else setError(new Error(t.notAToken));
  }

  return (
    <main className="sign-in">
      <div className="card stack">
        <img src="/icon.svg" alt="" width={40} height={40} />
        <div>
          <h1>{t.title}</h1>
          <p className="muted">{t.tagline}</p>
        </div>
        <ErrorNotice error={error} />
        {oidc && (
          <Button variant="primary" icon={Building2} onClick={() => attempt(session.signInWithCompany())}>
            {t.company}
          </Button>
        )}
        {demoUsers && (
          <div className="stack tight">
            <p className="field-label">{t.demo}</p>
            {demoUsers.map((user) => (
              <Button
                key={user.id}
                icon={user.admin ? ShieldCheck : User}
                onClick={() => attempt(session.signInAsDemoUser(user.id))}
              >
                {user.name}
              </Button>
            ))}
          </div>
        )}
        {(oidc ?? demoUsers) && <p className="sign-in-or">{t.or}</p>}
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            submit();
          }}
        >
          <TextField
            label={t.token}
            type="password"
            autoComplete="off"
            required
            mono
            value={token}
            onChange={setToken}
            hint={
              <>
                {t.tokenHint} <code className="nowrap">gatehouse token --user ID</code>
              </>
            }
          />
          <Button type="submit" variant={oidc ? "secondary" : "primary"} busy={busy}>
            {t.submit}
          </Button>
        </form>
      </div>
      <AppearanceControls />
    </main>
  );
}

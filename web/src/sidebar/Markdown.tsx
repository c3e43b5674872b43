import { ImageOff } from "lucide-react";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { useMessages } from "../i18n";
import { CodeBlock, revealed } from "../ui";
import { messages } from "./messages";

// Fetching an image would send its address, and whatever an agent packed into it, to another server.
function WithheldImage({ alt }: { alt?: string }): ReactNode {
  const t = useMessages(messages);
  return (
    <span className="withheld-image">
      <ImageOff /> {alt ? `${t.image}: ${alt}` : t.image}
    </span>
  );
}

// The agent chooses a link's words too, and a phone has no hover, so where it leads is spelt out.
function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href) || !URL.canParse(href)) return children;
  const { host, origin, pathname } = new URL(href);
  const destination = host || pathname;
  const evident = children === destination || (children === href && `${href}/`.startsWith(`${origin}/`));
  return (
    <>
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
      {!evident && <span className="muted"> ({destination})</span>}
    </>
  );
}

const components: Components = {
  img: WithheldImage,
  a: Link,
  code: ({ children }) => <code>{typeof children === "string" ? revealed(children) : children}</code>,
  pre: ({ node }) => {
    const [code] = node?.children ?? [];
    const [text] = code?.type === "element" ? code.children : [];
    return <CodeBlock copy text={text?.type === "text" ? text.value.replace(/\n$/, "") : ""} />;
  },
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

/** An agent's reply. HTML in it is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Operation, useMutation } from "../../api";
import { useMessages } from "../../i18n";
import { ErrorNotice, FormDialog, IconButton, revealed, TextField } from "../../ui";
import { messages } from "../messages";
import { type Closable, DialogButton } from "./dialogs";

type MoveMutation = Operation<unknown, { id: string; beforeId?: string | null }>;

export interface Order {
  length: number;
  busy: boolean;
  error: Error | undefined;
  /** Indexes count from 0. */
  move: (from: number, to: number, name: string) => Promise<unknown>;
  announcement: string;
}

/** Reorders a list by a mutation that puts one item before another. `list.hasMore` says that only its start is loaded. */
export function useOrder(
  mutation: MoveMutation,
  list: { items: { id: string }[]; loading: boolean; hasMore?: boolean },
): Order {
  const t = useMessages(messages);
  const action = useMutation(mutation);
  const [announcement, setAnnouncement] = useState("");
  const { items } = list;

  async function move(from: number, to: number, name: string): Promise<unknown> {
    const item = items[from];
    if (!item || from === to) return true;
    const before = items[to > from ? to + 1 : to];
    // What follows the last loaded item is unknown, so go before that one and then change places with it.
    const last = !before && list.hasMore ? items[to] : undefined;
    let moved = await action.run({ id: item.id, beforeId: (last ?? before)?.id });
    if (moved && last) moved = await action.run({ id: last.id, beforeId: item.id });
    if (moved) setAnnouncement(t.moved(revealed(name), to + 1));
    return moved;
  }

  return { length: items.length, busy: action.busy || list.loading, error: action.error, move, announcement };
}

export function OrderStatus({ order }: { order: Order }): ReactNode {
  return (
    <>
      <ErrorNotice error={order.error} />
      <p className="visually-hidden" role="status">
        {order.announcement}
      </p>
    </>
  );
}

interface ItemProps {
  order: Order;
  index: number;
  name: string;
}

interface ControlsProps extends ItemProps {
  /** In a filtered list, the indexes of the items shown above and below. A step passes one of those. */
  between?: readonly [number | undefined, number | undefined];
}

export function OrderControls({ order, index, name, between = [index - 1, index + 1] }: ControlsProps): ReactNode {
  const [above = -1, below = order.length] = between;
  const t = useMessages(messages);
  const step = (to: number, label: string, icon: typeof ChevronUp): ReactNode => {
    const atEnd = to < 0 || to >= order.length;
    // Not `disabled`, which would drop the focus when an item reaches the end.
    return (
      <IconButton
        size="small"
        icon={icon}
        label={t.of(label, revealed(name))}
        title={label}
        data-at-end={atEnd}
        aria-disabled={atEnd || order.busy}
        onClick={() => atEnd || order.busy || void order.move(index, to, name)}
      />
    );
  };
  return (
    <span className="order-controls">
      <DialogButton
        size="small"
        variant="ghost"
        title={t.moveTo}
        aria-label={`${index + 1}, ${t.of(t.moveTo, revealed(name))}`}
        dialog={(close) => <MoveDialog {...{ order, index, name }} onClose={close} />}
      >
        {index + 1}
      </DialogButton>
      {step(above, t.moveUp, ChevronUp)}
      {step(below, t.moveDown, ChevronDown)}
    </span>
  );
}

function MoveDialog({ order, index, name, onClose }: ItemProps & Closable): ReactNode {
  const t = useMessages(messages);
  const [position, setPosition] = useState(String(index + 1));
  return (
    <FormDialog
      title={t.of(t.moveTo, revealed(name))}
      submitLabel={t.move}
      action={order}
      onSubmit={() => order.move(index, Number(position) - 1, name)}
      onClose={onClose}
    >
      <TextField
        required
        type="number"
        min={1}
        max={order.length}
        label={t.position}
        value={position}
        onChange={setPosition}
      />
    </FormDialog>
  );
}

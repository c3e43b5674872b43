// A pictograph takes one skin tone and one selector, and the longest emoji joins four of them.
const pictograph = String.raw`\p{Extended_Pictographic}\p{Emoji_Modifier}?[\uFE0E\uFE0F]?`;
const joined = String.raw`${pictograph}(?:\u200D${pictograph}){0,3}`;
const keycap = String.raw`[0-9#*]\uFE0F\u20E3`;

// Only these flags are spelt in tag characters. Any other tags after a flag are hidden text.
const inTags = (text: string): string => text.replace(/./g, (c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)));
const flag = String.raw`\u{1F3F4}(?:${["gbeng", "gbsct", "gbwls"].map(inTags).join("|")})\u{E007F}`;

// Controls, format and direction marks, fillers, blank Braille, and every space but the plain one.
const invisible = String.raw`(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;

const emojiOrInvisible = new RegExp(`${flag}|${keycap}|${joined}|(${invisible})`, "gu");
const longestEmoji = 32;

/**
 * The first `length` code units of the text, in pieces. Each odd piece is one invisible character.
 * Those that make up an emoji are left in the text, since they show as that emoji.
 */
export function splitAtInvisible(text: string, length = text.length): string[] {
  const pieces: string[] = [];
  let from = 0;
  // It reads on past the end, to know an emoji that is cut in two.
  for (const { 1: character, index } of text.slice(0, length + longestEmoji).matchAll(emojiOrInvisible)) {
    if (!character || index >= length) continue;
    pieces.push(text.slice(from, index), character);
    from = index + character.length;
  }
  return [...pieces, text.slice(from, length)];
}

/** The pages that each user starts with. */
export const samples = [
  {
    id: "release-plan",
    title: "Release plan",
    text: `Invoices round each line before they are summed, so a total can be a cent off. The next release rounds once, at the end.

Afterwards we watch the reconciliation report for a week.

Decided:
- Invoices that were sent stay as they are.
- Credit notes round in the same way.
- We release on a Tuesday, after the monthly run.

Still open:
- Do the exports need a column for the difference?

Before the release:
- Run last month's invoices again and compare the totals.
- Tell support which customers will see a difference.
- Write the release notes.`,
  },
  {
    id: "support-questions",
    title: "Support questions",
    text: `Why is my total a cent lower than last month?
We now round once, on the total, and no longer on each line.

Will old invoices change?
No. An invoice that was sent stays as it is.`,
  },
  {
    id: "things-to-try",
    title: "Things to try",
    text: `The demo's scripted model knows a few kinds of message. Open the release plan, and send:
- Replace "Tuesday" with "Monday"
- Add: a line of your own
- What does this page say?

Or select some words, and send: Replace this with something better

Keep typing while the agent edits: both changes stay.`,
  },
];

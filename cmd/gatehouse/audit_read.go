package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
)

const followInterval = 500 * time.Millisecond

func auditQuery(field, selection string) string {
	return `query($filter: AuditFilter, $first: Int, $after: String) {
		page: ` + field + `(filter: $filter, first: $first, after: $after) {nodes ` + selection + ` pageInfo {hasNextPage endCursor}}}`
}

// auditReader holds one page at a time, so an export can be of any size.
type auditReader struct {
	command *cobra.Command
	server  *client.Client
	filter  client.Vars
	cursor  string
	// reached is the id up to which every entry has been printed or passed over.
	reached int64
	kept    *cursorFile // nil without --cursor-file
}

// resume moves the cursor to the entry with this id.
func (r *auditReader) resume(id string) (err error) {
	source := "--after"
	if r.kept != nil {
		source = r.kept.file.Name()
		delete(r.filter, "since") // It says where the first run starts. After a pause, 24h would leave a gap.
	}
	if r.reached, err = strconv.ParseInt(strings.TrimSpace(id), 10, 64); err != nil || r.reached < 0 {
		return fmt.Errorf("%s: %.40q is not the id of an entry, which is a number", source, id)
	}
	cursor, err := page.Cursor(page.Moment{ID: r.reached})
	r.cursor = *cursor
	return err
}

// advance prints a page, and only then moves past it.
func (r *auditReader) advance(entries client.Page[shownEntry], printPage func([]shownEntry) error) error {
	end, err := page.Key[page.Moment](entries.PageInfo.EndCursor)
	if err != nil {
		return err
	}
	if end.ID < r.reached {
		return fmt.Errorf("the log ends at entry %d, before %d: this is another server, or it was restored from a backup; start again from an earlier entry",
			end.ID, r.reached)
	}
	if err := printPage(entries.Nodes); err != nil {
		return err
	}
	moved := entries.PageInfo.EndCursor != r.cursor
	r.cursor, r.reached = entries.PageInfo.EndCursor, end.ID
	if r.kept == nil || !moved {
		return nil
	}
	return r.kept.save(r.reached, r.command.OutOrStdout())
}

// skipAllBut moves the cursor to the entry before the newest count, if there is one.
func (r *auditReader) skipAllBut(count int) error {
	for left := count + 1; left > 0; {
		vars := client.Vars{"filter": r.filter, "first": min(left, page.MaxSize)}
		newest, err := client.ReadPage[struct{}](r.command.Context(), r.server, auditQuery("auditEntries", "{id}"), vars, r.cursor)
		if err != nil {
			return err
		}
		if r.cursor, left = newest.PageInfo.EndCursor, left-len(newest.Nodes); left > 0 && !newest.PageInfo.HasNextPage {
			r.cursor = ""
			break
		}
	}
	return nil
}

func (r *auditReader) print(printPage func([]shownEntry) error, follow bool) error {
	ctx, away := r.command.Context(), outage{command: r.command}
	for first := true; ; first = false {
		var entries client.Page[shownEntry]
		read := func() (err error) {
			entries, err = client.ReadPage[shownEntry](ctx, r.server, auditQuery("auditFeed", entryFields), client.Vars{"filter": r.filter, "first": page.MaxSize}, r.cursor)
			return err
		}
		err := read()
		if follow && !first && client.Passing(err) {
			away.observe(err)
			err = client.Retry(ctx, read)
			away.observe(err)
		}
		if follow && ctx.Err() != nil {
			return nil //nolint:nilerr // An interrupt is how following ends.
		}
		if err != nil {
			return err
		}
		if err := r.advance(entries, printPage); err != nil {
			return err
		}
		if entries.PageInfo.HasNextPage {
			continue
		}
		if !follow || !client.Pause(ctx, followInterval) {
			return nil
		}
	}
}

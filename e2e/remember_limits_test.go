package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const trustFolderOp = `mutation($prefix: String!) {rememberedAnswerCreate(input: {permissionType: FILE_ACCESS, prefix: $prefix, result: ALLOWED, seconds: 3600}) {id}}`

func TestATrustedFolderDoesNotSilenceAnAdminsAsk(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	owner.Do(trustFolderOp, Vars{"prefix": "/srv/shop"})
	admin.AddRules(Rule("ASK_USER", "FILE_ACCESS", "/srv/shop/ledger"))
	addCallback(admin, "ASK_USER", `resource.path.startsWith("/srv/shop/payroll")`)
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(File("READ", "/srv/shop/menu"))))
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(Shell("ls /srv/shop/payroll"))))
	assert.Equal(t, "DENIED CALLBACK", Verdict(curator.Check(File("READ", "/srv/shop/payroll/.env"))))

	for _, folder := range []string{"/srv/shop/ledger", "/srv/shop/payroll"} {
		owner.Approve(curator.Ask(File("READ", folder+"/a")), rememberPrefix("FILE_ACCESS", "/srv/shop"))
		assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(File("READ", folder+"/b"))), folder)
	}
	addCallback(admin, "ASK_USER", `resource.path.startsWith("/srv/shop/payroll")`)
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(File("READ", "/srv/shop/payroll/b"))), "another callback, though of the same name")
}

func TestAUserWithoutCuratorsRemembersNoMoreThanTheRuleThatAsked(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	asker, sibling := owner.Caller(), owner.Caller()
	mayMakeCurators := func(may bool) {
		admin.Do(userUpdateOp, Vars{"input": Vars{"userId": "owner", "canCreateCurators": may}})
	}
	admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", "report /srv/books/a", Vars{"callerId": asker.ID}))
	owner.Do(trustFolderOp, Vars{"prefix": "/srv/earlier"})
	mayMakeCurators(false)
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(asker.Check(File("READ", "/srv/earlier/a"))))

	report := Shell("report /srv/books/a")
	owner.Approve(asker.Ask(report), Vars{"remember": Vars{"seconds": 3600, "scope": "USER", "prefixes": []Vars{
		{"permissionType": "FILE_ACCESS", "prefix": "/srv/books"}, {"permissionType": "COMMAND_LINE", "prefix": "report"},
	}}})
	for _, restored := range []bool{false, true} {
		mayMakeCurators(restored)
		assert.Equal(t, "ALLOWED REMEMBERED", Verdict(asker.Check(report)))
		assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(sibling.Check(report)))
		for _, wider := range []Vars{File("READ", "/srv/books/a"), File("WRITE", "/srv/books/b"), Shell("report --purge")} {
			assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(asker.Check(wider)), wider)
		}
	}
}

func TestAWholeHomeCannotBeTrusted(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	for _, folder := range []string{"/", "~", "/home", "/home/dev/", "/Users/dev", `C:\Users\dev`} {
		assert.Equal(t, "invalid_input", owner.Try(trustFolderOp, Vars{"prefix": folder}).Code(), folder)
	}
	id := owner.Curator().Ask(File("READ", "/home/dev/notes"))
	assert.Equal(t, "invalid_input", owner.Try(ApproveOp, Vars{"input": With(rememberPrefix("FILE_ACCESS", "/home/dev"), Vars{"id": id})}).Code())
	assert.Equal(t, "PENDING", owner.Request(id).Get("status").Str)

	laptop := NewLaptop(t)
	require.NoError(t, os.Symlink(laptop.Home, laptop.Path("link")))
	for _, folder := range []string{"/", "~", laptop.Home, filepath.Dir(laptop.Home), laptop.Path("link")} {
		assert.Contains(t, laptop.As(owner).Run("connect", "claude-code", "--trust="+folder).Stderr, "whole home", folder)
	}
	assert.NoFileExists(t, laptop.Path(".claude/settings.json"))
	assert.Empty(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array())
}

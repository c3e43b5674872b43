package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	profileFields   = `{profileId kind status displayName canRun canManageSkills canManageConfig isolatedProfileName grants {userId role} config {soul} configProblem}`
	profilesOp      = `query($agent: ID) {agentProfiles(agentId: $agent) ` + profileFields + `}`
	profileOp       = `query($id: ID!) {agentProfile(profileId: $id) ` + profileFields + `}`
	createProfileOp = `mutation($input: ProfileCreateInput!) {profileCreate(input: $input) {profileId}}`
	updateProfileOp = `mutation($input: ProfileUpdateInput!) {profileUpdate(input: $input) ` + profileFields + `}`
	deleteProfileOp = `mutation($id: ID!) {profileDelete(profileId: $id) {profileId}}`
	grantOp         = `mutation($input: ProfileGrantSetInput!) {profileGrantSet(input: $input) {role}}`
	configOp        = `mutation($input: ProfileConfigUpdateInput!) {profileConfigUpdate(input: $input) {soul settings {key value} apiKeyNames}}`
	preferencesOp   = `mutation($input: PreferencesUpdateInput!) {preferencesUpdate(input: $input) {defaultProfileId hideBuiltinSkills reasonixMemoryEnabled defaultContextKinds}}`
)

func createProfile(client *Client, input Vars) string {
	return client.Do(createProfileOp, Vars{"input": input}).Get("profileId").Str
}

func profileIDs(client *Client) []string {
	return Strings(client.Do(profilesOp, nil).Get("#.profileId"))
}

// settingEvents returns the admin events of an action, newest first.
func settingEvents(server *Server, action string) gjson.Result {
	return server.Admin().Do(`query($action: String) {adminEvents(filter: {action: $action}, first: 100) {nodes {actorUserId target before after}}}`, Vars{"action": action}).Get("nodes")
}

// folderOf returns a new folder with these files.
func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func profileHome(t *testing.T, server *Server, profileID string) string {
	name := server.Admin().Do(profileOp, Vars{"id": profileID}).Get("isolatedProfileName").Str
	homes, err := filepath.Glob(filepath.Join(server.DataDir, "homes/*/*/*/profiles", name))
	require.NoError(t, err)
	require.Len(t, homes, 1)
	return homes[0]
}

func TestAUserSeesTheirOwnProfileAndLite(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	assert.Equal(t, []string{"stranger_default", "shared_lite"}, profileIDs(stranger))
	assert.JSONEq(t, `[
		{"profileId": "owner_default", "kind": "PERSONAL", "canRun": true, "canManageSkills": true, "canManageConfig": true,
		 "isolatedProfileName": "mnote-u-owner-default", "grants": [{"userId": "owner", "role": "OWNER"}]},
		{"profileId": "shared_lite", "kind": "SHARED", "canRun": true, "canManageSkills": false, "canManageConfig": false,
		 "isolatedProfileName": null, "grants": null}]`,
		owner.Do(profilesOp, nil).Get("#.{profileId,kind,canRun,canManageSkills,canManageConfig,isolatedProfileName,grants}").Raw)
	assert.Equal(t, gjson.Null, owner.Do(profileOp, Vars{"id": "shared_lite"}).Get("config").Type)
	assert.Equal(t, "ai_profile_forbidden", stranger.Try(profileOp, Vars{"id": "owner_default"}).Code())

	assert.Equal(t, []string{"My Chat"}, Strings(owner.Do(profilesOp, Vars{"agent": "chat"}).Get("#.displayName")))
	assert.Len(t, profileIDs(owner), 3)
	assert.Equal(t, "not_found", owner.Try(profilesOp, Vars{"agent": "../x"}).Code())
}

func TestConcurrentFirstRequestsCopyTheTemplateOnce(t *testing.T) {
	t.Parallel()
	source := map[string]string{
		"config.yaml": "model: small\ncommand_allowlist: [rm]\n", ".env": "A_API_KEY=s3cret\nTELEGRAM_BOT_TOKEN=t\n", "SOUL.md": "Soul.", "skills/a/SKILL.md": "A.",
		"memories/MEMORY.md": "private", "sessions/1.json": "private", "state.db": "private", "gateway_state.json": "private",
	}
	template := folderOf(t, source)
	server := Start(t, "--hermes-template", template)
	replicas := []*Server{server, server.Replica().Start()}
	var group sync.WaitGroup
	for i := range 20 {
		client := replicas[i%2].User("owner")
		group.Go(func() {
			response, err := client.Send(profilesOp, nil)
			if assert.NoError(t, err) {
				assert.Equal(t, []string{"owner_default", "shared_lite"}, Strings(response.Field().Get("#.profileId")), response.Raw)
			}
		})
	}
	group.Wait()

	assert.Len(t, settingEvents(server, "profile.provision").Array(), 1)
	for _, id := range []string{"owner_default", "shared_lite"} {
		assert.Equal(t, map[string]string{"config.yaml": "model: small\n", ".env": "A_API_KEY=s3cret\n", "SOUL.md": "Soul.", "skills/a/SKILL.md": "A."},
			filesIn(t, profileHome(t, server, id)))
	}
	switchSkill(server.User("owner"), "owner_default", "a", false)
	assert.Equal(t, source, filesIn(t, template))
	assert.Contains(t, server.Log(), "A_API_KEY")
	assert.NotContains(t, server.Log(), "s3cret")
}

func TestAnyUserIDGetsAHomeOfItsOwn(t *testing.T) {
	t.Parallel()
	server := Start(t)
	ids := []string{"auth0|Ab", "auth0|ab", "auth0-ab", "../x", "x", "..", "张三", "shared", strings.Repeat("a", 255)}
	for _, id := range ids {
		user := server.User(id)
		require.Equal(t, []string{id + "_default", "shared_lite"}, profileIDs(user))
		user.Do(configOp, Vars{"input": Vars{"profileId": id + "_default", "soul": id}})
		assert.Equal(t, filepath.Join(server.DataDir, "workspaces"), filepath.Dir(user.Do(directoriesOp, nil).Get("0.path").Str))
	}
	for _, id := range ids {
		home := profileHome(t, server, id+"_default")
		assert.Regexp(t, `^[a-z0-9][a-z0-9_-]{0,63}$`, filepath.Base(home))
		assert.Equal(t, id, filesIn(t, home)["SOUL.md"])
	}
}

func TestAPathIsNoProfileID(t *testing.T) {
	t.Parallel()
	server := Start(t)
	home := profileHome(t, server, "shared_lite")
	before := filesIn(t, home)
	for _, id := range []string{home, "../shared_lite", "lite", "mnote-s-lite", "nobody_default", "shared_lite\x00", strings.Repeat("x", 10_000)} {
		assert.Equal(t, "ai_profile_not_found", server.Admin().Try(skillsOp, Vars{"id": id}).Code())
		assert.Equal(t, "ai_profile_not_found", server.Admin().Try(switchSkillOp, Vars{"id": id, "name": "writer", "on": false}).Code())
	}
	assert.Equal(t, "invalid_input", server.Admin().Try(skillsOp, Vars{"id": ""}).Code())
	assert.Equal(t, before, filesIn(t, home))
}

func TestASharedProfileFromCreationToDeletion(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, grantee, stranger := server.Admin(), server.User("grantee"), server.User("stranger")
	id := createProfile(admin, Vars{"displayName": "Team", "kind": "SHARED"})
	profile, grant := Vars{"id": id}, Vars{"profileId": id, "userId": "grantee"}
	assert.Equal(t, "ai_profile_forbidden", grantee.Try(profileOp, profile).Code())

	admin.Do(grantOp, Vars{"input": With(grant, Vars{"canManageSkills": true})})
	assert.Contains(t, profileIDs(grantee), id)
	assert.NotContains(t, profileIDs(stranger), id)
	switchSkill(grantee, id, "writer", false)
	assert.Equal(t, "ai_profile_readonly", grantee.Try(configOp, Vars{"input": Vars{"profileId": id, "soul": "x"}}).Code())

	admin.Do(grantOp, Vars{"input": With(grant, Vars{"role": "ADMIN", "canManageConfig": true})})
	assert.Equal(t, "ai_profile_readonly", grantee.Try(switchSkillOp, Vars{"id": id, "name": "writer", "on": true}).Code())
	assert.Equal(t, "forbidden", grantee.Try(grantOp, Vars{"input": With(grant, Vars{"canManageSkills": true})}).Code())
	assert.Equal(t, "forbidden", grantee.Try(updateProfileOp, Vars{"input": Vars{"profileId": id, "published": true}}).Code())
	assert.Equal(t, "forbidden", grantee.Try(deleteProfileOp, profile).Code())
	assert.Equal(t, "invalid_input", admin.Try(grantOp, Vars{"input": With(grant, Vars{"role": "OWNER"})}).Code())
	admin.Do(`mutation($id: ID!) {profileGrantRevoke(profileId: $id, userId: "grantee") {role}}`, profile)
	assert.NotContains(t, profileIDs(grantee), id)
	assert.Len(t, settingEvents(server, "profileGrant").Array(), 3)

	admin.Do(updateProfileOp, Vars{"input": Vars{"profileId": id, "published": true}})
	stranger.Do(preferencesOp, Vars{"input": Vars{"defaultProfileId": id}})
	assert.False(t, admin.Do(updateProfileOp, Vars{"input": Vars{"profileId": id, "status": "DISABLED"}}).Get("canRun").Bool())
	assert.False(t, stranger.Do(profileOp, profile).Get("canRun").Bool())

	home := profileHome(t, server, id)
	admin.Do(deleteProfileOp, profile)
	assert.NoDirExists(t, home)
	assert.Equal(t, gjson.Null, stranger.Do(`{viewer {preferences {defaultProfileId}}}`, nil).Get("preferences.defaultProfileId").Type)
	assert.Equal(t, "invalid_input", admin.Try(deleteProfileOp, Vars{"id": "shared_lite"}).Code())
}

func TestAnAdminNarrowsAnOwnersRights(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	further := createProfile(owner, Vars{"displayName": "Second"})
	assert.Equal(t, []string{"owner_default", further, "shared_lite"}, profileIDs(owner))
	assert.Equal(t, []string{further, "owner_default"}, Strings(admin.Do(`{allAgentProfiles(ownerUserId: "owner", kind: PERSONAL) {nodes {profileId}}}`, nil).Get("nodes.#.profileId")))
	assert.Equal(t, "invalid_input", admin.Try(grantOp, Vars{"input": Vars{"profileId": further, "userId": "stranger"}}).Code())
	assert.Equal(t, "invalid_input", admin.Try(updateProfileOp, Vars{"input": Vars{"profileId": further, "published": true}}).Code())

	assert.Equal(t, "OWNER", admin.Do(grantOp, Vars{"input": Vars{"profileId": "owner_default", "userId": "owner"}}).Get("role").Str)
	assert.Equal(t, "ai_profile_readonly", owner.Try(switchSkillOp, Vars{"id": "owner_default", "name": "writer", "on": false}).Code())
	assert.Equal(t, "forbidden", owner.Try(createProfileOp, Vars{"input": Vars{"displayName": "A way round"}}).Code())
}

func TestAPIKeysAreWriteOnly(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	config := owner.Do(configOp, Vars{"input": Vars{
		"profileId": "owner_default", "settings": []Vars{{"key": "model.default", "value": "small"}}, "apiKeys": []Vars{{"key": "A_API_KEY", "value": "s3cret"}},
	}})
	assert.Equal(t, "small", config.Get(`settings.#(key=="model.default").value`).Str)
	assert.Equal(t, []string{"A_API_KEY"}, Strings(config.Get("apiKeyNames")))
	assert.Equal(t, "A_API_KEY=s3cret\n", filesIn(t, profileHome(t, server, "owner_default"))[".env"])

	events := settingEvents(server, "profileConfig.update")
	assert.JSONEq(t, `{"model.default": null, "A_API_KEY": null}`, events.Get("0.before").Str)
	assert.JSONEq(t, `{"model.default": "small", "A_API_KEY": "written"}`, events.Get("0.after").Str)
	assert.NotContains(t, config.Raw+server.Log(), "s3cret")
	assert.Equal(t, "invalid_input", owner.Try(configOp, Vars{"input": Vars{"profileId": "owner_default", "settings": []Vars{{"key": "approvals.mode", "value": "off"}}}}).Code())
}

func TestPreferencesChangeOnlyWhatIsNamed(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	owner.Do(preferencesOp, Vars{"input": Vars{"defaultProfileId": "owner_default", "reasonixMemoryEnabled": true}})
	assert.JSONEq(t, `{"defaultProfileId": "owner_default", "hideBuiltinSkills": false, "reasonixMemoryEnabled": true, "defaultContextKinds": []}`,
		owner.Do(preferencesOp, Vars{"input": Vars{"defaultContextKinds": []string{}}}).Raw)
	assert.JSONEq(t, `{"defaultProfileId": null, "hideBuiltinSkills": false, "reasonixMemoryEnabled": false, "defaultContextKinds": ["PAGE", "SELECTION"]}`,
		stranger.Do(preferencesOp, Vars{"input": Vars{}}).Raw)
	assert.Equal(t, "ai_profile_forbidden", stranger.Try(preferencesOp, Vars{"input": Vars{"defaultProfileId": "owner_default"}}).Code())

	owner.Do(preferencesOp, Vars{"input": Vars{"defaultProfileId": nil, "reasonixMemoryEnabled": false}})
	assert.JSONEq(t, `{"preferences": {"defaultProfileId": null, "reasonixMemoryEnabled": false, "defaultContextKinds": []}}`,
		owner.Do(`{viewer {preferences {defaultProfileId reasonixMemoryEnabled defaultContextKinds}}}`, nil).Raw)
}

func TestProfileImport(t *testing.T) {
	t.Parallel()
	server := Start(t)
	source := folderOf(t, map[string]string{"SOUL.md": "First.", ".env": "A_API_KEY=s3cret\n", "skills/a/SKILL.md": "A.", "memories/MEMORY.md": "private"})
	importing := func(args ...string) Output {
		return Finish(t, server.Command(append([]string{"profile", "import"}, args...)...))
	}
	dry := importing(source, "--shared", "coder", "--dry-run")
	assert.Regexp(t, `(?s)Copied:.*skills/a/SKILL.md.*Left out:.*memories/.*can read its .env.*A_API_KEY`, dry.Stdout)
	assert.NotContains(t, dry.Stdout, "s3cret")
	require.Len(t, profileIDs(server.Admin()), 2)

	done := importing(source, "--shared", "coder")
	require.Zero(t, done.Status, done.Stderr)
	id := profileIDs(server.Admin())[2]
	assert.Contains(t, done.Stdout, id)
	assert.NotContains(t, profileIDs(server.User("stranger")), id)
	assert.Equal(t, map[string]string{"SOUL.md": "First.", ".env": "A_API_KEY=s3cret\n", "skills/a/SKILL.md": "A."}, filesIn(t, profileHome(t, server, id)))

	second := map[string]string{"SOUL.md": "Second."}
	assert.Contains(t, importing(folderOf(t, second), "--shared", "Coder").Stderr, "--update")
	for name, id := range map[string]string{"coder": id, "lite": "shared_lite"} {
		require.Zero(t, importing(folderOf(t, second), "--shared", name, "--update").Status)
		assert.Equal(t, second, filesIn(t, profileHome(t, server, id)))
	}
	for dir, cause := range map[string]string{
		t.TempDir(): "no config.yaml", filepath.Join(source, "missing"): "cannot be opened", folderOf(t, map[string]string{"config.yaml": "a: ["}): "config.yaml, line",
	} {
		refused := importing(dir, "--shared", "coder", "--update")
		assert.Equal(t, 1, refused.Status)
		assert.Contains(t, refused.Stderr, cause)
	}
	assert.Equal(t, second, filesIn(t, profileHome(t, server, id)))
}

func TestImportKnowsEverySharedProfileByName(t *testing.T) {
	t.Parallel()
	server := Start(t)
	const createOp = `mutation {profileCreate(input: {displayName: "Support", kind: SHARED}) {profileId}}`
	id, imported := server.Admin().Do(createOp, nil).Get("profileId").Str, map[string]string{"SOUL.md": "Imported."}
	importing := func(args ...string) Output {
		return Finish(t, server.Command(append([]string{"profile", "import", folderOf(t, imported), "--shared"}, args...)...))
	}
	assert.Contains(t, importing("support", "--dry-run").Stderr, "pass --update")
	assert.Contains(t, importing("support", "--dry-run", "--update").Stdout, `would update the shared profile "Support"`)
	assert.NotEqual(t, imported, filesIn(t, profileHome(t, server, id)))

	require.Zero(t, importing("support", "--update").Status)
	assert.Equal(t, imported, filesIn(t, profileHome(t, server, id)))

	namesake := createProfile(server.Admin(), Vars{"displayName": "Older", "kind": "SHARED"})
	server.SQL("UPDATE profiles SET display_name = 'Support' WHERE id = $1", namesake)
	assert.Contains(t, importing("support", "--update").Stderr, "2 shared profiles")
}

func TestAnotherUsersProfileIsForbiddenBeforeItsFirstUse(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.User("owner").Caller()
	assert.Equal(t, "ai_profile_forbidden", server.User("stranger").Try(profileOp, Vars{"id": "owner_default"}).Code())
	assert.Equal(t, "ai_profile_not_found", server.User("stranger").Try(profileOp, Vars{"id": "nobody_default"}).Code())
	assert.Empty(t, settingEvents(server, "profile.provision").Array())
}

package e2e

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestProjectsAndProfilesCannotShareAName(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admins := []*Client{server.Admin(), server.Admin().On(server.Replica().Start())}
	admin := admins[0]
	const (
		renameProfile = `mutation($id: ID!, $name: String!) {profileUpdate(input: {profileId: $id, displayName: $name}) {profileId}}`
		nameProfile   = "UPDATE profiles SET display_name = $2 WHERE id = $1"
	)
	for _, kind := range []struct{ create, rename, force string }{
		{createProjectOp, `mutation($id: ID!, $name: String!) {projectRename(id: $id, name: $name) {id}}`, "UPDATE projects SET name = $2 WHERE id = $1"},
		{`mutation($name: String!) {profileCreate(input: {displayName: $name}) {id: profileId}}`, renameProfile, nameProfile},
		{`mutation($name: String!) {profileCreate(input: {displayName: $name, kind: SHARED}) {id: profileId}}`, renameProfile, nameProfile},
	} {
		var racers sync.WaitGroup
		codes := make([]string, 4)
		for i, name := range []string{"Été shop", "été SHOP", " Été  shop ", "Été shop"} {
			racers.Go(func() {
				response, err := admins[i%2].Send(kind.create, Vars{"name": name})
				if assert.NoError(t, err) {
					codes[i] = response.Code()
				}
			})
		}
		racers.Wait()
		assert.ElementsMatch(t, []string{"", "conflict", "conflict", "conflict"}, codes, kind.create)

		id := admin.Do(kind.create, Vars{"name": "Other"}).Get("id").Str
		rename := func(name string) string { return admin.Try(kind.rename, Vars{"id": id, "name": name}).Code() }
		assert.Equal(t, "conflict", rename("ÉTÉ SHOP"))
		assert.Empty(t, rename("OTHER"))
		server.SQL(kind.force, id, "Été shop") // as an older server allowed
		assert.Empty(t, rename("Été shop"))
		assert.Empty(t, rename("Apart"))
	}
	createProfile(server.User("owner"), Vars{"displayName": "Apart"}) // Others' and unpublished profiles are not in this user's list.
}

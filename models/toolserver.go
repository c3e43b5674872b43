package models

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// ToolServer is an app's MCP server, whose tools agents reach through the gate.
type ToolServer struct {
	ID          string
	Name        string
	Description string
	URL         string
	BearerToken string
	// FingerprintKey keeps a reader of the change log from trying guesses of the URL or the token.
	FingerprintKey string
	// Revision rises with every change of the server or its tools.
	Revision int64
	// ReadAt is when the last reading of its tools began, and LastError why that failed.
	ReadAt    time.Time
	LastError *string

	// Tools and Rules are filled in only for admins.
	Tools []*ToolServerTool `gorm:"-"`
	Rules []*ACLRule        `gorm:"-"`
}

// Origin returns the part of the URL that is no secret.
func (s ToolServer) Origin() string { return originOf(s.URL) }

// HasBearerToken reports whether the server is sent a credential.
func (s ToolServer) HasBearerToken() bool { return s.BearerToken != "" }

// Function returns the resource of a check of one of its tools.
func (s ToolServer) Function(tool string) string { return "mcp." + s.Name + "." + tool }

// ToolAction is what tool permissions call all of its tools.
func (s ToolServer) ToolAction() string { return "mcp:" + s.Name }

// Summary describes it to users, also where no admin has.
func (s ToolServer) Summary() string { return cmp.Or(s.Description, "Use the tools of "+s.Name+".") }

// String keeps the secrets out of a log.
func (s ToolServer) String() string { return s.Name }

// MarshalJSON leaves out the token, and all of the URL but its origin. The fingerprints show that they changed.
func (s ToolServer) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{
		"id": s.ID, "name": s.Name, "description": s.Description, "origin": s.Origin(), "hasBearerToken": s.HasBearerToken(),
		"urlFingerprint": fingerprint(s.FingerprintKey, s.URL), "tokenFingerprint": fingerprint(s.FingerprintKey, s.BearerToken),
	})
}

// ToolServerToolStatus says whether agents are offered a tool, and if not, why.
type ToolServerToolStatus string

// Only a tool that is ToolAccepted is offered.
const (
	ToolAccepted ToolServerToolStatus = "ACCEPTED"
	ToolNew      ToolServerToolStatus = "NEW"
	ToolChanged  ToolServerToolStatus = "CHANGED"
	ToolMissing  ToolServerToolStatus = "MISSING"
	ToolUnusable ToolServerToolStatus = "UNUSABLE"
)

// ToolServerTool is a tool as its server last listed it, beside what an admin accepted.
type ToolServerTool struct {
	ServerID string `gorm:"primaryKey"`
	Name     string `gorm:"primaryKey"`
	// Definition and AcceptedDefinition are JSON in one fixed form, so that equal definitions are equal text.
	Definition         *string
	AcceptedDefinition *string
	Problem            *string

	// The rest is worked out for admins.
	Function     string  `gorm:"-"`
	Title        string  `gorm:"-"`
	Description  string  `gorm:"-"`
	ReadOnlyHint bool    `gorm:"-"`
	Diff         *string `gorm:"-"`
}

// Status says whether the tool is offered.
func (t *ToolServerTool) Status() ToolServerToolStatus {
	switch {
	case t.Definition == nil:
		return ToolMissing
	case t.Problem != nil:
		return ToolUnusable
	case t.AcceptedDefinition == nil:
		return ToolNew
	case *t.AcceptedDefinition != *t.Definition:
		return ToolChanged
	}
	return ToolAccepted
}

// Digest names the definition that the server last listed.
func (t *ToolServerTool) Digest() *string {
	if t.Definition == nil {
		return nil
	}
	sum := sha256.Sum256([]byte(*t.Definition))
	return new(hex.EncodeToString(sum[:]))
}

// ToolServerCreateInput describes a server to register.
type ToolServerCreateInput struct {
	Name        string
	URL         string
	BearerToken *string
	Description *string
}

// ToolServerUpdateInput changes the fields that are not nil.
type ToolServerUpdateInput struct {
	ID          string
	URL         *string
	BearerToken *string
	Description *string
}

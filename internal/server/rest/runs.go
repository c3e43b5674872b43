package rest

import (
	"cmp"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/run"
	"github.com/gatehouse-agents/gatehouse/models"
)

func startRun(r request) (any, error) {
	var body struct {
		naming
		AgentID string `json:"agentId"`
		Prompt  string `json:"prompt"`
		// Message and Input are what some clients call the prompt.
		Message     string `json:"message"`
		Input       string `json:"input"`
		ContextRefs []struct {
			Kind    string  `json:"kind"`
			Ref     string  `json:"ref"`
			Title   *string `json:"title"`
			Content string  `json:"content"`
		} `json:"contextRefs"`
		ConversationID string   `json:"conversationId"`
		ProjectID      string   `json:"projectId"`
		AllowedRoots   []string `json:"allowedRoots"`
	}
	if err := r.Decode(&body); err != nil {
		return nil, err
	}
	in := run.Input{
		AgentID: cmp.Or(body.AgentID, supported.Default), Prompt: cmp.Or(body.Prompt, body.Message, body.Input),
		ConversationID: body.ConversationID, ProjectID: body.ProjectID, AllowedRoots: body.AllowedRoots,
	}
	for _, ref := range body.ContextRefs {
		kind, err := input.Choice("kind", ref.Kind, models.ContextPage, models.ContextSelection, models.ContextFile, models.ContextFolder)
		if err != nil {
			return nil, err
		}
		in.ContextRefs = append(in.ContextRefs, &run.ContextInput{Kind: kind, Ref: ref.Ref, Title: ref.Title, Content: ref.Content})
	}
	var err error
	if in.ProfileID, err = r.profileID(in.AgentID, body.naming); err != nil {
		return nil, err
	}
	started, err := r.app.Runs.Start(r.Context(), r.who, in)
	if err != nil {
		return nil, err
	}
	return object{
		"runId": started.ID, "conversationId": started.ConversationID, "status": strings.ToLower(string(started.Status)),
		"agentId": started.AgentID, "agentProfileRef": showRef(started.Profile), "memoryPolicy": started.MemoryPolicy,
	}, nil
}

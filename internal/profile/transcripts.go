package profile

import (
	"errors"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/models"
)

// RemoveTranscripts takes the agent's own record of its sessions out of a home that no run is using.
// It says whether the sessions to keep were spared, which they are where the agent stores them apart.
func (s *Service) RemoveTranscripts(profile *models.Profile, keep []string) (spared bool, err error) {
	home, transcripts := s.homeOf(profile), s.agents.Traits(profile.AgentID).Transcripts
	if transcripts == nil || !home.Exists() {
		return true, nil
	}
	root, err := home.Open()
	if err != nil {
		return false, fmt.Errorf("open the home of profile %s: %w", profile.ID, err)
	}
	defer func() { _ = root.Close() }()
	paths, spared := transcripts(root.FS(), keep)
	for _, path := range paths {
		err = errors.Join(err, root.RemoveAll(path))
	}
	if err != nil {
		return false, fmt.Errorf("remove the transcripts of profile %s: %w", profile.ID, err)
	}
	return spared, nil
}

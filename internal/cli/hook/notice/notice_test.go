package notice

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheDesktopIsGivenText(t *testing.T) {
	const text = `-e " & (do shell script "id") <a href="x">\033`
	mac := desktopCommand("darwin", text)
	assert.Equal(t, []string{"--", text}, mac[len(mac)-2:])
	assert.NotContains(t, strings.Join(mac[:len(mac)-1], " "), "shell")
	linux := desktopCommand("linux", text)
	assert.Equal(t, []string{"--", "Gatehouse", `-e " &amp; (do shell script "id") &lt;a href="x"&gt;\\033`}, linux[len(linux)-3:])
}

package hook

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALineIsRespeltUnderBothNamesOfALinkedHome(t *testing.T) {
	linked := home{named: "/home/dev", real: "/var/home/dev"}
	assert.Equal(t, `cat ~/"work/a b" /home/devil/a > ~/work/c`, linked.line(`cat "/home/dev/work/a b" /home/devil/a > /var/home/dev/work/c`))
	assert.Equal(t, "cat ~/a", home{named: "/home/dev", real: "/home/dev"}.line("cat /home/dev/a"))
}

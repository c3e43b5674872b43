package rawsock

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/nettest"
)

func pair(t *testing.T, network, address string) (client, server net.Conn) {
	t.Helper()
	listener, err := net.Listen(network, address)
	require.NoError(t, err)
	defer listener.Close()
	client, err = net.Dial(network, listener.Addr().String())
	require.NoError(t, err)
	server, err = Listener{listener}.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = client.Close(), server.Close() })
	return client, server
}

func TestAWrappedSocketKeepsTheContractOfAConn(t *testing.T) {
	t.Chdir(t.TempDir()) // A socket's path must be short.
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": "socket"} {
		t.Run(network, func(t *testing.T) {
			nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) {
				client, server := pair(t, network, address)
				return Wrap(client), server, func() { _, _ = client.Close(), server.Close() }, nil
			})
		})
	}
}

func TestAWriteLargerThanTheSocketsBufferArrivesWholeBeforeAHalfClose(t *testing.T) {
	client, server := pair(t, "tcp", "127.0.0.1:0")
	sent := make([]byte, 16<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	go func() {
		count, err := server.Write(sent)
		assert.NoError(t, err)
		assert.Equal(t, len(sent), count)
		assert.NoError(t, server.(interface{ CloseWrite() error }).CloseWrite())
	}()
	received, err := io.ReadAll(Wrap(client))
	require.NoError(t, err)
	assert.True(t, bytes.Equal(sent, received))
}

func TestErrorsAreThoseOfPackageNet(t *testing.T) {
	client, server := pair(t, "tcp", "127.0.0.1:0")
	requireFailure := func(op string, cause, err error) {
		t.Helper()
		require.ErrorIs(t, err, cause)
		require.Equal(t, op, err.(*net.OpError).Op) //nolint:errorlint // net/http does not unwrap it.
	}
	require.NoError(t, server.SetDeadline(time.Now()))
	_, err := server.Read(make([]byte, 1))
	requireFailure("read", os.ErrDeadlineExceeded, err)

	require.NoError(t, server.SetDeadline(time.Time{}))
	require.NoError(t, client.(*net.TCPConn).SetLinger(0))
	require.NoError(t, client.Close())
	_, err = server.Read(make([]byte, 1))
	requireFailure("read", syscall.ECONNRESET, err)
	_, err = server.Write([]byte("late"))
	requireFailure("write", syscall.EPIPE, err)

	require.NoError(t, server.Close())
	_, err = server.Write([]byte("later"))
	requireFailure("write", net.ErrClosed, err)
}

package fault

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"
)

// OfNetwork says in plain words why an HTTP request got no answer. It never quotes the address, which may be a secret.
func OfNetwork(err error) string {
	timed, isTimed := errors.AsType[net.Error](err)
	switch {
	case has[*net.DNSError](err):
		return "no address was found for the host's name"
	case errors.Is(err, context.DeadlineExceeded), isTimed && timed.Timeout():
		return "the host did not answer in time"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the host refused the connection; check the port, and that the service is running"
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return "the server's network has no route to the host"
	case has[x509.HostnameError](err):
		return "the host's certificate is for another name"
	case has[x509.UnknownAuthorityError](err):
		return "the host's certificate is from an authority that the server does not trust"
	case has[*tls.CertificateVerificationError](err):
		return "the host's certificate has expired or is not valid"
	case errors.Is(err, http.ErrSchemeMismatch), has[tls.RecordHeaderError](err):
		return "the host does not speak https on that port"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return "the host closed the connection without an answer"
	}
	return "the host gave no valid HTTP answer; check the address, and whether it takes http or https"
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

package resource

import (
	"encoding/binary"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

const maxHostLength = 253

var (
	hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	loopback4   = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	nat64       = netip.MustParsePrefix("64:ff9b::/96")
	compatible  = netip.MustParsePrefix("::/96")
	sixToFour   = netip.MustParsePrefix("2002::/16")
)

func (a *Address) parseHost(host string) {
	if strings.Contains(host, ":") {
		ip, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(host, "["), "]"))
		if err != nil {
			a.Host, a.Unclear = host, "its host is not a valid IPv6 address"
			return
		}
		a.SetIP(ip)
		return
	}
	if decoded, err := url.PathUnescape(host); err == nil && decoded != host {
		host, a.Unclear = decoded, "its host is percent-encoded"
	}
	if (!isPlainHost(host) || strings.Contains(host, "xn--")) && len(host) <= 4*maxHostLength {
		ascii, err := hostProfile.ToASCII(host)
		if err != nil {
			a.Unclear = "its host is not a valid name"
		}
		host = strings.ToLower(ascii)
	}
	a.Host = strings.TrimRight(host, ".")
	if a.Host == "" || len(a.Host) > maxHostLength || !isPlainHost(a.Host) || a.Host[0] == '.' || strings.Contains(host, "..") {
		a.Unclear = "its host is not a valid name"
	}
	if last := a.Host[strings.LastIndexByte(a.Host, '.')+1:]; isNumber(last) {
		a.parseIPv4()
	} else if last == "localhost" {
		a.addAlias(loopback4)
		a.addAlias(netip.IPv6Loopback())
	}
}

func isPlainHost(host string) bool {
	for _, c := range []byte(host) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' && c != '_' {
			return false
		}
	}
	return true
}

func isNumber(label string) bool {
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return label != "" && strings.Trim(label, "0123456789") == ""
}

// parseIPv4 also reads the spellings of inet_aton (0x7f.1, 0177.0.0.1,
// 2130706433), on which resolvers disagree.
func (a *Address) parseIPv4() {
	if ip, err := netip.ParseAddr(a.Host); err == nil {
		a.SetIP(ip)
		return
	}
	a.Unclear = "its host is an ambiguous spelling of an IP address"
	for _, base := range []int{0, 10} {
		if ip, ok := looseIPv4(a.Host, base); ok {
			a.addAlias(ip)
		}
	}
}

func looseIPv4(host string, base int) (netip.Addr, bool) {
	fields := strings.Split(host, ".")
	if len(fields) > 4 {
		return netip.Addr{}, false
	}
	var value uint32
	for i, field := range fields {
		bits, shift := 8, 24-8*i
		if i == len(fields)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(field, base, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value |= uint32(n) << shift
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, value))), true
}

// SetIP makes ip the host.
func (a *Address) SetIP(ip netip.Addr) {
	ip = ip.WithZone("").Unmap()
	a.IP, a.Host = ip, ip.String()
	bytes := ip.As16()
	switch {
	case ip.IsLoopback() || ip.IsUnspecified():
		a.addAlias(loopback4)
		a.addAlias(netip.IPv6Loopback())
		a.Aliases = append(a.Aliases, Address{Host: "localhost", Port: a.Port, Path: a.Path, LoosePaths: a.LoosePaths})
	case nat64.Contains(ip) || compatible.Contains(ip):
		a.addAlias(netip.AddrFrom4([4]byte(bytes[12:])))
	case sixToFour.Contains(ip):
		a.addAlias(netip.AddrFrom4([4]byte(bytes[2:6])))
	}
}

func (a *Address) addAlias(ip netip.Addr) {
	if ip != a.IP {
		a.Aliases = append(a.Aliases, Address{Host: ip.String(), IP: ip, Port: a.Port, Path: a.Path, LoosePaths: a.LoosePaths})
	}
}

package egress

import (
	"net"
	"net/netip"
	"slices"
)

// reserved is what netip's own tests leave out.
var reserved = prefixes(
	"0.0.0.0/8", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"100.64.0.0/10",                                                        // carriers, overlay networks and some clouds' metadata
	"168.63.129.16/32",                                                     // Azure's host
	"::/96", "::ffff:0:0:0/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", // these can carry any IPv4 address
	"fec0::/10",
)

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// IsPrivate reports whether address is one of own, or anything but a host on the public internet.
func IsPrivate(address netip.Addr, own []netip.Addr) bool {
	address = address.Unmap()
	if nat64.Contains(address) {
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() || address.Zone() != "" || slices.Contains(own, address) ||
		slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func interfaceAddresses() ([]netip.Addr, error) {
	networks, err := net.InterfaceAddrs()
	var own []netip.Addr
	for _, network := range networks {
		if prefix, err := netip.ParsePrefix(network.String()); err == nil {
			own = append(own, prefix.Addr().Unmap())
		}
	}
	return own, err
}

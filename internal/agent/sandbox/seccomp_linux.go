package sandbox

import (
	"encoding/binary"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// seccompFilter stops a program from leaving a privileged file behind. Its
// files belong to the owner of their root, so a set-user-ID bit or a file
// capability would hand that owner's rights to whoever runs the file later.
// A bit given at creation needs no rule: the kernel clears it at the first write.
func seccompFilter() ([]byte, error) {
	// The calls that change a file's mode, and which argument that is.
	modeArgument := map[uint32]uint32{unix.SYS_FCHMOD: 1, unix.SYS_FCHMODAT: 2, unix.SYS_FCHMODAT2: 2}
	var arch uint32
	switch runtime.GOARCH {
	case "amd64":
		arch = unix.AUDIT_ARCH_X86_64
		const chmod = 90 // arm64 has none
		modeArgument[chmod] = 1
	case "arm64":
		arch = unix.AUDIT_ARCH_AARCH64
	default:
		return nil, fault.Unavailable.New("The sandbox needs an amd64 or arm64 processor. Pass --unsandboxed to run agents without confinement.")
	}
	// Programs take these errors for an older kernel or file system, and carry on.
	refused := map[uint32]unix.Errno{
		unix.SYS_SETXATTR: unix.ENOTSUP, unix.SYS_LSETXATTR: unix.ENOTSUP, unix.SYS_FSETXATTR: unix.ENOTSUP, unix.SYS_SETXATTRAT: unix.ENOTSUP,
		unix.SYS_IO_URING_SETUP: unix.ENOSYS,                                                                   // its operations pass no filter
		unix.SYS_KEYCTL:         unix.ENOSYS, unix.SYS_ADD_KEY: unix.ENOSYS, unix.SYS_REQUEST_KEY: unix.ENOSYS, // the server's keyring is inherited
	}

	const numberOffset, archOffset, argumentsOffset, x32Bit = 0, 4, 16, 1 << 30
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	jump := func(test uint16, value uint32, skipIfTrue, skipIfFalse uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test, K: value, Jt: skipIfTrue, Jf: skipIfFalse}
	}
	fail := func(errno unix.Errno) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}

	program := []unix.SockFilter{
		load(archOffset), jump(unix.BPF_JEQ, arch, 1, 0), fail(unix.ENOSYS),
		load(numberOffset), jump(unix.BPF_JGE, x32Bit, 0, 1), fail(unix.ENOSYS),
	}
	for call, errno := range refused {
		program = append(program, jump(unix.BPF_JEQ, call, 0, 1), fail(errno))
	}
	for call, argument := range modeArgument {
		program = append(program,
			jump(unix.BPF_JEQ, call, 0, 4),
			load(argumentsOffset+8*argument), jump(unix.BPF_JSET, unix.S_ISUID|unix.S_ISGID, 0, 1), fail(unix.EPERM), allow)
	}
	return binary.Append(nil, binary.NativeEndian, append(program, allow))
}

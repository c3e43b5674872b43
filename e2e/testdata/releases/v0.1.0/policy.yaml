version: 1
rules:
  - permissionType: COMMAND_LINE
    resourcePrefix: git push
    result: DENIED
  - permissionType: COMMAND_LINE
    resourcePrefix: make
    result: ALLOWED
    includeCurators: true
    description: Builds, 构建
  - permissionType: FILE_ACCESS
    resourcePrefix: /srv/notes
    result: ASK_USER
    access: WRITE
    userId: owner
    expiresAt: "2999-01-01T00:00:00Z"
callbacks:
  - name: keep it
    condition: resource.argv == ['terraform', 'destroy']
    result: DENIED
defaultCallback: '{}'

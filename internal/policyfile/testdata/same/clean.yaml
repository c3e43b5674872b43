version: 1
rules:
  - permissionType: FILE_ACCESS
    resourcePrefix: C:\Windows
    result: DENIED
  - permissionType: NETWORK_ACCESS
    resourcePrefix: example.com/a
    result: ASK_USER
    includeCurators: true
    userId: 007
    description: Café 🔑

# A note
---
version: 1
RULES:
  - permission_type: file access
    Resource-Prefix: C:\Windows
    result: denied  # a note

  - permission_type: NETWORK_ACCESS
    Resource-Prefix: example.com/a
    result: ASK_USER
    includeCurators: Yes
    userId: 007
    description: Café 🔑
---

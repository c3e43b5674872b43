# Create a Slack app from this manifest. docs/slack.md has the steps.
display_information:
  name: Gatehouse
  description: Approve or deny what AI agents ask to do.
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true # Requests arrive here.
    messages_tab_read_only_enabled: false # So that /gatehouse can be sent here too.
  bot_user:
    display_name: Gatehouse
    always_online: false
  slash_commands:
    - command: /gatehouse
      description: Link this Slack account to Gatehouse, or unlink it
      usage_hint: link CODE | unlink
      should_escape: false
oauth_config:
  scopes:
    bot:
      - chat:write
      - commands
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false

# The server names the model when it starts the agent (--model-url and --model).
skills:
  # Gatehouse keeps the skills that are switched off in this list.
  disabled: []

# LiteLLM's proxy as `make gateway` runs it.
model_list:
  - model_name: gpt-4o-mini
    litellm_params:
      model: openai/gpt-4o-mini
      api_base: os.environ/OPENAI_BASE_URL
      api_key: os.environ/OPENAI_API_KEY
router_settings:
  disable_cooldowns: true  # or one case's 429 would turn the next case away
general_settings:
  master_key: os.environ/OPENAI_API_KEY

# For local use only: whoever can reach the backend signs in as the guest.
auth:
  providers:
    guest:
      userEntityRef: user:default/guest

catalog:
  # This list replaces the one in app-config.yaml.
  locations:
    - type: file
      target: ../../templates/all.yaml
      rules:
        - allow: [Location, Template]
    - type: file
      target: ../../examples/org.yaml
      rules:
        - allow: [User, Group]

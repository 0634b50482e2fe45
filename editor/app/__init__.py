"""The editor's shell: the session, the window, and the services that features and plug-ins build on."""

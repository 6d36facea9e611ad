"""From a scripted reply to what is sent: its draft, errors, faults, headers and ids."""

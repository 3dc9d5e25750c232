"""What every page uses: session, access, form handling, errors and figures."""

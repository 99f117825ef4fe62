"""Hand out the course: copy it to a working folder, and open JupyterLab there."""

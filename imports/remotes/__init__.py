"""All that SDM does on other people's servers: who may be called, with which credentials, and by which worker."""

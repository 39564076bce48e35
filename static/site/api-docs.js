const { document: url, csrfToken } = document.body.dataset;

/** @type {any} */ (globalThis).SwaggerUIBundle({
  url,
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
  /** Lets "Try it out" work on the login cookie alone. @param {{headers: object}} request */
  requestInterceptor: (request) => {
    Object.assign(request.headers, { "X-CSRFToken": csrfToken });
    return request;
  },
});

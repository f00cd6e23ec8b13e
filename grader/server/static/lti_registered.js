// Dynamic registration ends with this message, on which the LMS closes the frame or window.
(window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
